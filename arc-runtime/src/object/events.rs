//! The points at which the runtime can be watched.

use super::raw::RawObject;

#[derive(Clone, Copy)]
pub(crate) enum Event {
    Allocate,
    Retain,
    Release,
    Autorelease,
    Handoff,
    ZeroWeak,
    Dealloc,
    Free,
    Push,
    Pop,
}

/// # Safety
/// The object is tagged, or its header is still allocated.
#[inline(always)]
#[cfg_attr(feature = "diagnostics", track_caller)]
pub(crate) unsafe fn object(_event: Event, _object: RawObject) {}

#[inline(always)]
pub(crate) fn pool(_event: Event) {}

/// Holds back the events of `work`, which takes a lock or borrows a field, until it has finished.
#[inline(always)]
pub(crate) fn deferred<R>(work: impl FnOnce() -> R) -> R {
    work()
}
