//! The `diagnostics` feature: leak checks, traces and pictures.
//!
//! The runtime reports each event to `observer`. Nothing here keeps an object alive beyond one look.

mod dot;
pub mod leaks;
mod muting;
pub(crate) mod observer;
mod pool_picture;
pub mod trace;
