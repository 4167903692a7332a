//! The points at which the runtime can be watched. Without `diagnostics` they compile to nothing.

#[cfg(feature = "diagnostics")]
pub(crate) use crate::diagnostics::observer::{deferred, object, pool, weak_zeroed};
#[cfg(not(feature = "diagnostics"))]
pub(crate) use silent::{deferred, object, pool, weak_zeroed};

/// What happened.
///
/// ```
/// # #[cfg(feature = "diagnostics")]
/// assert_eq!(arc_runtime::trace::Kind::ZeroWeak.name(), "zero-weak");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(
    not(feature = "diagnostics"),
    expect(unreachable_pub, dead_code, reason = "the feature uses it")
)]
pub enum Event {
    /// An object was made, with a count of one.
    Allocate,
    /// Its count went up.
    Retain,
    /// Its count is about to go down.
    Release,
    /// A pool took one of its references.
    Autorelease,
    /// A +0 result went straight to its caller.
    Handoff,
    /// Weak references to it became nil.
    ZeroWeak,
    /// Its teardown began.
    Dealloc,
    /// Its memory was freed.
    Free,
    /// A pool was opened.
    Push,
    /// A pool is about to drain.
    Pop,
}

/// An event, with all that is needed of its object, which may be gone by the time it is sent.
#[cfg(feature = "diagnostics")]
#[derive(Clone, Copy)]
pub struct Observation {
    pub(crate) event: Event,
    pub(crate) object: Option<(&'static str, usize)>,
    pub(crate) trace: Trace,
}

/// Sends an event to `tracing`, and says whether a subscriber wanted it.
#[cfg(feature = "diagnostics")]
pub type Trace = fn(&Observation) -> bool;

#[cfg(not(feature = "diagnostics"))]
mod silent {
    use super::Event;
    use crate::object::raw::RawObject;

    /// # Safety
    /// The object is tagged, or its header is still allocated.
    #[inline(always)]
    pub(crate) unsafe fn object(_: Event, _: RawObject) {}

    /// # Safety
    /// The object's header is still allocated.
    #[inline(always)]
    pub(crate) unsafe fn weak_zeroed(_: RawObject, _weak_references: usize) {}

    #[inline(always)]
    pub(crate) fn pool(_: Event) {}

    /// Holds back the events of `work`, which takes a lock or borrows a field, until it has
    /// finished.
    #[inline(always)]
    pub(crate) fn deferred<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}
