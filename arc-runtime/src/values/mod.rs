//! The classes that the runtime supplies, and the copy protocols.

pub(crate) mod block;
#[cfg(feature = "diagnostics")]
pub(crate) mod captures;
pub(crate) mod copying;
pub(crate) mod number;
pub(crate) mod text;
