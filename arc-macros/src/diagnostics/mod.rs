//! The macros of the runtime's `diagnostics` feature.

pub(crate) mod inspect;
pub(crate) mod leak_check;
