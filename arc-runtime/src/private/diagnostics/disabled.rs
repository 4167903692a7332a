//! The seam with the feature off.

/// Discards its input.
#[doc(hidden)]
#[macro_export]
macro_rules! __if_diagnostics {
    ($($items:tt)*) => {};
}

/// Gives the closure.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_captures {
    ($captures:tt $($closure:tt)*) => { $($closure)* };
}
