//! Stops a panic at the edge of C.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::platform::report::{escaped, fatal};

/// Runs work that may release an object, and so may run a `dealloc` hook or a `Drop`.
#[inline(always)]
pub(super) fn abort_on_panic<R>(entry_point: &str, work: impl FnOnce() -> R) -> R {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| abort(entry_point, &*payload))
}

#[cold]
#[inline(never)]
fn abort(entry_point: &str, payload: &(dyn Any + Send)) -> ! {
    let message = payload.downcast_ref::<&str>().copied();
    let message = message.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    fatal(format_args!(
        "a deallocation panicked under {entry_point}, and a panic cannot unwind into C: {}",
        escaped(message.unwrap_or("(no message)"))
    ))
}
