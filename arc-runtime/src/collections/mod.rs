//! What holds many objects: the weak collections and typed associations.
//!
//! The weak collections share one `table`. None of them keeps an object alive, shows a dead one, or
//! lets dead entries pile up.

pub(crate) mod association;
mod identity;
pub(crate) mod leftovers;
mod mortal;
pub(crate) mod table;
mod weak_iterators;
pub(crate) mod weak_key_map;
pub(crate) mod weak_set;
pub(crate) mod weak_value_map;
