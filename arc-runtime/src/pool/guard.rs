//! The pool of an `autoreleasepool!` block.

use std::marker::PhantomData;

use super::slot::Token;
use super::stack;
use crate::object::raw::RawObject;

/// Ends its pool when dropped. It releases its own entries and no others, so what it lends stays
/// valid in whatever order guards are dropped.
pub struct Pool {
    token: Token,
    confined: PhantomData<*const ()>,
}

impl Pool {
    /// Opens a pool on this thread.
    #[inline(always)]
    #[must_use]
    pub fn push() -> Self {
        Self { token: stack::current().push(true), confined: PhantomData }
    }

    /// Takes a reference, and keeps it until the guard is dropped.
    ///
    /// # Safety
    /// The caller gives up a reference that it owns, to an object that may be counted here.
    #[inline(always)]
    pub(crate) unsafe fn lend(&self, object: RawObject) {
        // SAFETY: the guard is not `Send`, so its pool is open on this thread (I8).
        unsafe { stack::current().lend(self.token, object) }
    }
}

impl Drop for Pool {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the guard is not `Send`, and is dropped once (I8).
        unsafe { stack::current().pop_guarded(self.token) }
    }
}
