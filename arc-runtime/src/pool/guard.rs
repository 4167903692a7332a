//! The pool of an `autoreleasepool!` block. Nothing but its guard's drop ends it (I8).

use super::pages::{Closing, Token};
use super::stack::Stack;
use crate::object::reference::OwnedObject;
use crate::platform::thread::ThreadState;

/// Ends its pool when dropped. It releases its own entries and no others, so what it lends stays
/// valid in whatever order guards are dropped.
pub struct Pool {
    token: Token,
    /// Not `Sync`, so the guard stays on its thread. A stack with an open guard is never freed.
    stack: &'static Stack,
}

// A pool is whole before each release, so a panic cannot leave it half changed.
impl std::panic::UnwindSafe for Pool {}
impl std::panic::RefUnwindSafe for Pool {}

impl Pool {
    /// Opens a pool on this thread.
    #[inline]
    #[must_use]
    pub fn push() -> Self {
        let stack = Stack::current();
        Self { token: stack.push(true), stack }
    }

    /// Takes a reference, and keeps it until the guard is dropped.
    #[inline(always)]
    pub(crate) fn lend(&self, object: OwnedObject) {
        self.stack.lend(self.token, object);
    }
}

impl Drop for Pool {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: `push` had the token from this stack, as guarded, and a guard is dropped once (I8).
        self.stack.pop_guarded(unsafe { Closing::of_guard(self.token) });
    }
}
