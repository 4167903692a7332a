//! The seam with the feature off.

/// Does anything watch events?
pub const IS_ENABLED: bool = false;

/// Gives the function as it is.
macro_rules! tracking_the_caller {
    ($function:item) => {
        $function
    };
}
pub(crate) use tracking_the_caller;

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
