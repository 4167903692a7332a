//! The typed, safe face of objects.

pub(crate) mod object;
pub(crate) mod storable;
pub(crate) mod strong;
mod strong_traits;
pub(crate) mod unretained;
pub(crate) mod weak;
