//! The classes that the runtime supplies, and the copy protocols.
//!
//! Each class here lays out its own objects, and so vouches by itself for their header (I1) and
//! their threading (I3).

pub(crate) mod block;
pub(crate) mod boxed;
pub(crate) mod copying;
pub(crate) mod number;
pub(crate) mod text;
