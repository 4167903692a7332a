//! The typed, safe face of objects.

pub(crate) mod allocated;
pub(crate) mod association;
pub(crate) mod block;
#[cfg(feature = "diagnostics")]
pub(crate) mod captures;
pub(crate) mod class;
pub(crate) mod copying;
mod derives;
pub(crate) mod field;
pub(crate) mod number;
pub(crate) mod object;
pub(crate) mod qualifier;
pub(crate) mod storable;
pub(crate) mod strong;
mod strong_traits;
pub(crate) mod text;
pub(crate) mod threading;
pub(crate) mod unretained;
pub(crate) mod weak;
pub(crate) mod weak_key_map;
pub(crate) mod weak_set;
pub(crate) mod weak_value_map;
