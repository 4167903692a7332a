//! The typed, safe references to objects: `Strong`, `Weak` and `Unretained`.
//!
//! Each wraps a reference of the `object` layer, and its type says which threads may have it (I3).

pub(crate) mod id;
pub(crate) mod object;
pub(crate) mod storable;
pub(crate) mod strong;
mod strong_traits;
pub(crate) mod unretained;
pub(crate) mod weak;
