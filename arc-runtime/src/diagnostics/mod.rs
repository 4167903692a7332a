//! The `diagnostics` feature: leak checks, traces and pictures.
//!
//! The runtime reports each event to `observer`. Nothing here keeps an object alive beyond one look.

pub(crate) mod captures;
mod dot;
pub(crate) mod inspector;
pub mod leaks;
mod muting;
pub(crate) mod observer;
mod pool_picture;
pub mod trace;
