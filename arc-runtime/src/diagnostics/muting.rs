//! Keeps out of traces the counting that a subscriber or an inspection does, which is not the
//! program's.

use std::cell::Cell;

thread_local!(static IS_MUTED: Cell<bool> = const { Cell::new(false) });

pub(super) fn is_muted() -> bool {
    IS_MUTED.get()
}

/// Runs `work` with no events.
pub(super) fn muted<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_MUTED.set(self.0);
        }
    }
    let _restore = Restore(IS_MUTED.replace(true));
    work()
}
