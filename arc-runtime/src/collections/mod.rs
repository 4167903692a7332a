//! What holds many objects: `Array` and `Dictionary`, the weak collections, and typed associations.
//!
//! The weak collections share one `table`. None of them keeps an object alive, shows a dead one, or
//! lets dead entries pile up.

pub(crate) mod array;
pub(crate) mod association;
mod contents;
pub(crate) mod dictionary;
mod identity;
mod key;
pub(crate) mod leftovers;
pub(crate) mod mortal;
pub(crate) mod table;
pub(crate) mod weak_iterators;
pub(crate) mod weak_key_map;
mod weak_map;
pub(crate) mod weak_set;
pub(crate) mod weak_value_map;
