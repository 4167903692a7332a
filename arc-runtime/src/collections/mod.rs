//! What holds many objects: the weak collections and typed associations.

pub(crate) mod association;
pub(crate) mod weak_key_map;
pub(crate) mod weak_set;
pub(crate) mod weak_value_map;
