//! Keeps out of traces the counting that a subscriber or an inspection does, which is not the
//! program's.

use std::cell::Cell;
use std::mem::DropGuard;

thread_local!(static IS_MUTED: Cell<bool> = const { Cell::new(false) });

pub(super) fn is_muted() -> bool {
    IS_MUTED.get()
}

/// Runs `work` with no events.
pub(super) fn muted<R>(work: impl FnOnce() -> R) -> R {
    let _restore = DropGuard::new(IS_MUTED.replace(true), |outer| IS_MUTED.set(outer));
    work()
}
