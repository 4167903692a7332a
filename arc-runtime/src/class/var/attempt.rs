//! Makes a compound assignment one atomic step, though its operator runs under no lock.
//!
//! The operator works on a copy, which is stored only if no other thread has stored meanwhile;
//! otherwise it runs again. What the operator itself stores must not count, or it would never end.
//! So each thread lists its attempts, and its own stores move the version that they expect.

use std::cell::Cell;
use std::ptr;

use crate::object::count::state_lock::{StateLock, Version};
use crate::platform::sync::{per_thread, read_per_thread};

struct Attempt {
    cell: usize,
    expected: Cell<Version>,
    outer: *const Attempt,
}

per_thread! {
    static INNERMOST: Cell<*const Attempt> = Cell::new(ptr::null());
}

#[inline(always)]
fn innermost() -> *const Attempt {
    read_per_thread!(INNERMOST, ptr::null())
}

#[inline(always)]
fn set_innermost(attempt: *const Attempt) {
    let _ = INNERMOST.try_with(
        #[inline(always)]
        |innermost| innermost.set(attempt),
    );
}

/// Puts the outer attempt back, on every way out.
struct Unlist(*const Attempt);

impl Drop for Unlist {
    #[inline(always)]
    fn drop(&mut self) {
        set_innermost(self.0);
    }
}

/// Runs `operate` on what was read at `version`. It gives the version that the cell has now, unless
/// another thread has stored.
#[inline(always)]
pub(super) fn run<T, R>(
    cell: &StateLock<T>,
    version: Version,
    operate: impl FnOnce() -> R,
) -> (Version, R) {
    let (cell, outer) = (ptr::from_ref(cell).addr(), innermost());
    let attempt = Attempt { cell, expected: Cell::new(version), outer };
    let _unlist = Unlist(outer);
    set_innermost(&raw const attempt);
    let result = operate();
    (attempt.expected.get(), result)
}

/// [`StateLock::swap_if`], with this thread's attempts told of the store.
#[inline(always)]
pub(super) fn swap_if<T: 'static>(
    cell: &StateLock<T>,
    expected: Option<Version>,
    value: T,
) -> Result<T, T> {
    let outcome = cell.swap_if(expected, value);
    if let Ok(_) = outcome {
        note_store(cell);
    }
    outcome
}

/// Stores whatever the version, and gives the old value.
#[inline(always)]
pub(super) fn swap<T: 'static>(cell: &StateLock<T>, value: T) -> T {
    let (Ok(old) | Err(old)) = swap_if(cell, None, value);
    old
}

#[inline(always)]
pub(super) fn note_store<T>(cell: &StateLock<T>) {
    if !innermost().is_null() {
        excuse_store(ptr::from_ref(cell).addr());
    }
}

#[cold]
fn excuse_store(cell: usize) {
    let mut next = innermost();
    // SAFETY: `run` lists an attempt only while its frame, on this thread, holds it (I3).
    while let Some(attempt) = unsafe { next.as_ref() } {
        if attempt.cell == cell {
            attempt.expected.update(Version::next);
        }
        next = attempt.outer;
    }
}
