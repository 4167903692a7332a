//! The `diagnostics` feature.

mod dot;
pub mod leaks;
pub(crate) mod observer;
mod pool_picture;
pub mod trace;
