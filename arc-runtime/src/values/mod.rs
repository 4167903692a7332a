//! The classes that the runtime supplies, and the copy protocols.

pub(crate) mod block;
pub(crate) mod boxed;
pub(crate) mod copying;
pub(crate) mod number;
pub(crate) mod text;
