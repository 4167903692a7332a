//! The seam between the macros and the `diagnostics` feature. Only this crate knows whether the
//! feature is on, so the macros go through items that keep or discard what it needs. No other module
//! of `__private` tests the feature.

#[cfg_attr(feature = "diagnostics", path = "enabled.rs")]
#[cfg_attr(not(feature = "diagnostics"), path = "disabled.rs")]
mod feature;

pub use feature::*;

pub use crate::{
    __class_diagnostics as class_diagnostics, __if_diagnostics as if_diagnostics,
    __with_captures as with_captures,
};

/// The items of a class's impl that the feature needs.
#[doc(hidden)]
#[macro_export]
macro_rules! __class_diagnostics {
    ($name:literal, $inspect:expr) => {
        $crate::__private::if_diagnostics! {
            const __TRACE: $crate::__private::Trace = $crate::__trace_as!("class::", $name);
            const __INSPECT: fn(&Self, &mut $crate::leaks::Inspector) = $inspect;
        }
    };
}
