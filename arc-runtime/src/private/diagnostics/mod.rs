//! The seam between the macros and the `diagnostics` feature. Only this crate knows whether the
//! feature is on, so the macros go through items that keep or discard what it needs. No other module
//! of `__private` tests the feature.

#[cfg_attr(feature = "diagnostics", path = "enabled.rs")]
#[cfg_attr(not(feature = "diagnostics"), path = "disabled.rs")]
mod feature;

#[allow(unused_imports, unreachable_pub, reason = "without the feature it has only macros")]
pub use feature::*;

pub use crate::{
    __if_diagnostics as if_diagnostics, __watcher as watcher, __with_captures as with_captures,
};
