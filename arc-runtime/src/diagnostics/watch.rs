//! What a class and a block carry so that they can be traced and looked into. It stands in for
//! `watch.rs` of the crate's root.

use std::ptr::NonNull;

pub(crate) use crate::diagnostics::captures::Captures;
use crate::diagnostics::inspector::Inspector;
pub(crate) use crate::diagnostics::leaks::ignore as unwatched;
use crate::object::erased::ErasedFn;
use crate::object::events::Kind;
use crate::object::reference::{Form, ObjectRef};

/// An event, with all that is needed of its object, which may be gone by the time it is sent.
#[derive(Clone, Copy)]
pub struct Observation {
    pub(crate) kind: Kind,
    pub(crate) object: Option<(&'static str, usize)>,
    pub(crate) trace: Trace,
}

/// Sends an event to `tracing`, and says whether a subscriber wanted it. Each class has its own,
/// since a target must be a constant.
pub(crate) type Trace = fn(&Observation) -> bool;

/// How objects of one class are traced and looked into.
#[derive(Clone, Copy)]
pub struct Watcher {
    pub(crate) trace: Trace,
    /// A `fn(&C, &mut Inspector)`.
    inspect: ErasedFn,
}

type Inspect = unsafe fn(NonNull<u8>, &mut Inspector);

impl Watcher {
    /// `inspect` shows the references in the class's own fields.
    pub const fn new<T>(trace: Trace, inspect: fn(&T, &mut Inspector)) -> Self {
        Self { trace, inspect: ErasedFn::new(inspect) }
    }
}

/// Shows the references in an object's fields, subclass first.
pub(crate) fn show_references(object: ObjectRef, inspector: &mut Inspector) {
    let Form::Heap(class) = object.form() else { return };
    for class in class.lineage() {
        // SAFETY: a watcher is for its own class, which may be read at the object's address (I7).
        unsafe { class.watcher.inspect.typed::<Inspect>()(object.cast(), inspector) }
    }
}

/// Makes a class's [`Watcher`] from its type, its `tracing` target and what shows its references; or,
/// in a `Class` impl, from its name and its fields.
#[doc(hidden)]
#[macro_export]
macro_rules! __watcher {
    (@show $field:expr, $to:expr;) => { $crate::__inspect!(&$field, $to) };
    (@show $field:expr, $to:expr; var) => {
        $crate::__private::Var::with(&$field, |__arc_value| $crate::__inspect!(__arc_value, $to))
    };
    (@show $field:expr, $to:expr; observed $($rest:ident)?) => {
        $crate::__watcher!(@show *$field, $to; $($rest)?)
    };
    ($class:literal $(, $(#[$cfg:meta])* $label:literal $name:ident $($kind:ident)*)*) => {
        $crate::__watcher!(Self, ["class::", $class], |__arc_this, __arc_inspector| {$(
            $(#[$cfg])*
            $crate::__watcher!(@show __arc_this.$name, __arc_inspector.field($label); $($kind)*);
        )*})
    };
    ($class:ty, [$($target:literal),*]) => {
        $crate::__watcher!($class, [$($target),*], |_, _| {})
    };
    ($class:ty, [$($target:literal),*], $inspect:expr) => {
        $crate::__private::Watcher::new::<$class>($crate::__trace_as!($($target),*), $inspect)
    };
}
