//! The seam with the feature on.

pub use tracing;

pub use crate::__inspect as inspect;
pub use crate::diagnostics::captures::{Capture, Captured, note_captures};
pub use crate::leaks::boxes::{NoBox, boxes_in};
use crate::leaks::generic::{Container, show_unknown};
use crate::leaks::{self, Inspect, Inspector};
pub use crate::watch::Observation;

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
        use $crate::__private::{InspectItems as _, NoBox as _, NotInspect as _};
        let (value, to): (_, &mut $crate::leaks::Inspector) = ($value, $inspector);
        // A box, a box in that, and one more.
        $crate::__private::boxes_in(value).introduce_to(to).introduce_to(to).introduce_to(to);
        $crate::__private::Inspected(value).show_to(to)
    }};
}

/// A value to look into. The inherent method, which needs its impl's bound, beats that of
/// [`InspectItems`], which beats that of [`NotInspect`].
pub struct Inspected<'a, T>(pub &'a T);

impl<T: Inspect> Inspected<'_, T> {
    /// Looks inside.
    pub fn show_to(self, inspector: &mut Inspector) {
        inspector.descend(|inspector| self.0.show_handles(inspector));
    }
}

/// For a container of a type that is not `Inspect`, such as a type parameter.
pub trait InspectItems {
    /// Shows the items that are handles.
    fn show_to(self, inspector: &mut Inspector);
}

impl<T: Container> InspectItems for Inspected<'_, T> {
    fn show_to(self, inspector: &mut Inspector) {
        self.0.show_items(inspector);
    }
}

/// For the types that cannot be looked into.
pub trait NotInspect {
    /// Shows it if it turns out to be a handle.
    fn show_to(&self, inspector: &mut Inspector);
}

impl<T> NotInspect for Inspected<'_, T> {
    fn show_to(&self, inspector: &mut Inspector) {
        show_unknown(self.0, inspector);
    }
}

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
