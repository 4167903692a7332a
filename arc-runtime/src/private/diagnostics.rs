//! What the macros emit for the `diagnostics` feature. Only this crate knows whether it is on, so
//! they go through these, which keep or discard it.

#[cfg(feature = "diagnostics")]
pub use imp::*;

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

#[cfg(not(feature = "diagnostics"))]
mod imp {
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
}

#[cfg(feature = "diagnostics")]
mod imp {
    pub use tracing;

    pub use crate::__inspect as inspect;
    use crate::__private::Probe;
    use crate::leaks::{self, Inspect, Inspector};
    pub use crate::object::events::{Observation, Trace};
    pub use crate::values::captures::{Capture, Captured, note_captures};

    /// Keeps its input.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __if_diagnostics {
        ($($items:tt)*) => { $($items)* };
    }

    /// Gives the closure, having noted what it holds for a block that may take it.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __with_captures {
        ([$($name:literal $held:ident)*] $($closure:tt)*) => {
            // Passing the closure through a function would cost it the inference of its parameters.
            'typed: {
                let captures = [$($crate::__private::Captured::describe(&$held, $name)),*];
                if let ::core::option::Option::Some(never) =
                    $crate::__private::note_captures(captures) {
                    break 'typed never;
                }
                $($closure)*
            }
        };
    }

    /// A function that sends an event to `tracing` under a target, and says whether it was wanted.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __trace_as {
        ($($target:literal),*) => {
            |observation: &$crate::__private::Observation| {
                use $crate::__private::tracing;
                const TARGET: &::core::primitive::str = ::core::concat!("arc::", $($target),*);
                let is_wanted = tracing::enabled!(target: TARGET, tracing::Level::TRACE);
                let (event, class, address) = observation.fields();
                tracing::trace!(target: TARGET, event, class, address);
                is_wanted
            }
        };
    }

    /// Inspects a value if its type allows it, and calls it opaque if not.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __inspect {
        ($value:expr, $inspector:expr) => {{
            use $crate::__private::NotInspect as _;
            $crate::__private::probe($value).inspect_value($value, $inspector)
        }};
    }

    impl<T: Inspect> Probe<T> {
        /// Looks inside.
        pub fn inspect_value(self, value: &T, inspector: &mut Inspector) {
            inspector.descend(|inspector| value.show_handles(inspector));
        }
    }

    /// For the types that cannot be looked into.
    pub trait NotInspect<T> {
        /// Calls it opaque, unless it has no destructor and so owns no handle.
        fn inspect_value(&self, _: &T, inspector: &mut Inspector) {
            if std::mem::needs_drop::<T>() {
                inspector.opaque("its type does not implement `Inspect`");
            }
        }
    }

    impl<T> NotInspect<T> for Probe<T> {}

    /// The body of a `#[leaks::checked]` function.
    ///
    /// # Panics
    /// With the report, if it leaks.
    #[track_caller]
    pub fn assert_no_leaks<R>(body: impl FnOnce() -> R) -> R {
        match leaks::check(body) {
            Ok(value) => value,
            Err(report) => panic!("{report}"),
        }
    }
}
