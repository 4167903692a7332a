//! The points at which the runtime can be watched. Without `diagnostics` they compile to nothing.
//!
//! With it they call up into that feature, and from there into a user's `tracing` subscriber.

#[cfg(not(feature = "diagnostics"))]
use self::silent as observer;
#[cfg(feature = "diagnostics")]
use crate::diagnostics::observer;

pub(crate) use observer::{
    ARE_WATCHED, allocated, hold_back, object, pool, weak_zeroed, with_own_weak_references,
};

/// What happened.
///
/// ```
/// # #[cfg(feature = "diagnostics")]
/// assert_eq!(arc_runtime::trace::Kind::ZeroWeak.name(), "zero-weak");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(unreachable_pub, dead_code, reason = "the feature `diagnostics` uses it")]
pub enum Kind {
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

#[cfg(not(feature = "diagnostics"))]
mod silent {
    use super::Kind;
    use crate::object::count::access::Counted;
    use crate::object::header::Header;

    pub(crate) const ARE_WATCHED: bool = false;

    #[inline(always)]
    pub(crate) fn allocated(_: Counted) {}

    #[inline(always)]
    pub(crate) fn object(_: Kind, _: &Header) {}

    #[inline(always)]
    pub(crate) fn weak_zeroed(_: &Header, _weak_references: usize) {}

    #[inline(always)]
    pub(crate) fn with_own_weak_references<R>(_: &Header, work: impl FnOnce(usize) -> R) -> R {
        work(0)
    }

    #[inline(always)]
    pub(crate) fn pool(_: Kind) {}

    pub(crate) struct HeldBack;

    /// Holds events back until the result is dropped, while a lock is held or a field is borrowed.
    #[inline(always)]
    pub(crate) fn hold_back() -> HeldBack {
        HeldBack
    }
}
