//! Keeps the side tables and the bias registry usable in the child of a fork.
//!
//! The lock of one field or weak entry cannot be found from here. Like a `Mutex`, it stays locked
//! in the child if another thread held it at the fork.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::count::bias;
use super::side_table;
use crate::platform::os;

/// Called before any of the locks is taken.
#[inline]
pub(super) fn install_handlers() {
    static INSTALLED: AtomicBool = AtomicBool::new(false);
    if !INSTALLED.load(Relaxed) && !INSTALLED.swap(true, Relaxed) {
        os::around_fork(before, after::<false>, after::<true>);
    }
}

extern "C" fn before() {
    side_table::before_fork();
    bias::before_fork();
}

unsafe extern "C" fn after<const IN_CHILD: bool>() {
    // SAFETY: the system ran `before` on this thread, which took every lock (I9).
    unsafe {
        bias::after_fork(IN_CHILD);
        side_table::after_fork();
    }
}
