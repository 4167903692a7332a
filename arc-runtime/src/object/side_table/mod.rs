//! The side tables: what an object has beside its header, found by its address.
//! Associations are kept in the same way, but own objects, and so are in `object::associations`.
//!
//! Each table is split into stripes with a lock of their own. No user code runs under one, and no
//! thread waits for another while it holds one (I9).

pub(super) mod key;
pub(crate) mod locks;
pub(super) mod overflow;
