//! The seam between a class's derives and the feature `serde`, which only this crate can test.

#[cfg(feature = "serde")]
pub use serde_core;

pub use crate::__if_serde as if_serde;

/// Keeps its input.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ($($items:tt)*) => { $($items)* };
}

/// Refuses its input.
#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ($($items:tt)*) => {
        ::core::compile_error!(
            "to derive serde's traits on a class, turn on the feature `serde` of `arc-runtime`"
        );
    };
}
