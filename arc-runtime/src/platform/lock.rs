//! The locks of the runtime's shared tables, which survive a fork.
//!
//! Their words all live here, by rank, so that a fork can take every one in order. A thread takes
//! them in order of rank too, and never two of one rank (I9). A lock costs one atomic update where
//! `Mutex` costs two, and is held only for a few steps, never over a wait.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::time::Duration;

use super::sync::{Backoff, Guarded, Word, global, limit, repeat};
use super::{fork, os};

pub(crate) const STRIPES: usize = limit(64, 1);

/// Tables of one rank share their locks.
#[derive(Clone, Copy)]
pub(crate) enum Rank {
    /// What is attached to an address: associations, C's weak variables.
    Attachments,
    Registry,
    /// What does not fit a header: spilled counts, wide weak entries.
    Overflow,
    /// The slabs and the call sites, whose holders take no other lock.
    Leaf,
}

const RANKS: usize = 4;

const FREE: usize = 0;
const HELD: usize = 1;
/// No thread uses the table, so that the child gets it whole.
const RESERVED_FOR_FORK: usize = 2;
/// After this long, a fork is taken to be waiting for us.
const PATIENCE_WITH_A_FORK: Duration = Duration::from_secs(1);
/// A stuck fork may go on at any moment, and its child would find a borrowed lock held for good. So
/// each borrower first gives it this long to finish.
const PATIENCE_WITH_A_STUCK_FORK: Duration = Duration::from_millis(1);

/// Keeps a value off its neighbours' cache lines.
#[repr(align(128))]
pub(crate) struct Padded<T>(pub(crate) T);

global! {
    static WORDS: [Padded<Word>; RANKS * STRIPES] =
        repeat![Padded(Word::new(FREE)); { RANKS * STRIPES }];
}

/// Set when a handler that runs after ours seems to wait for a thread that waits for us.
static FORK_IS_STUCK: AtomicBool = AtomicBool::new(false);

/// Values that each have a lock. Make it with [`locks!`].
pub(crate) struct Locks<T, const N: usize> {
    pub(crate) rank: Rank,
    pub(crate) values: [Padded<Guarded<T>>; N],
}

// SAFETY: `lock` hands a value to one thread at a time (I9).
unsafe impl<T: Send, const N: usize> Sync for Locks<T, N> {}

/// Declares a static of so many locked values, which all start the same.
macro_rules! locks {
    ($(#[$attribute:meta])* static $name:ident: [$type:ty; $count:expr] = $value:expr, $rank:ident;) => {
        $crate::platform::sync::global! {
            $(#[$attribute])*
            static $name: $crate::platform::lock::Locks<$type, { $count }> = {
                use $crate::platform::lock::{Locks, Padded, Rank};
                use $crate::platform::sync::{Guarded, repeat};
                Locks { rank: Rank::$rank, values: repeat![Padded(Guarded::new($value)); { $count }] }
            };
        }
    };
}

pub(crate) use locks;

impl<T, const N: usize> Locks<T, N> {
    #[inline]
    pub(crate) fn lock(&self, index: usize) -> Guard<'_, T> {
        install_fork_handlers();
        self.lock_while_loading(index)
    }

    /// For a library's constructors, which may run before the global allocator is ready.
    #[inline]
    pub(crate) fn lock_while_loading(&self, index: usize) -> Guard<'_, T> {
        const { assert!(N <= STRIPES) };
        let value = &self.values[index].0;
        let word = &WORDS[self.rank as usize * STRIPES + index].0;
        let unlocked = if word.try_change(FREE, HELD) { FREE } else { wait_for(word) };
        Guard { word, unlocked, value }
    }
}

/// Takes the lock, and returns what to put back.
#[cold]
fn wait_for(word: &Word) -> usize {
    let mut backoff = Backoff::new();
    loop {
        let state = word.load(Relaxed);
        let may_take = state == FREE || state == RESERVED_FOR_FORK && may_borrow(&backoff);
        if !may_take {
            backoff.wait();
        } else if word.try_change(state, HELD) {
            return state;
        }
    }
}

/// Other fork handlers run while the locks are reserved. One may use the runtime, or wait for a
/// mutex whose holder does.
fn may_borrow(backoff: &Backoff) -> bool {
    if backoff.has_waited(PATIENCE_WITH_A_FORK) {
        FORK_IS_STUCK.store(true, Relaxed);
    }
    fork::is_under_way_here()
        || FORK_IS_STUCK.load(Relaxed) && backoff.has_waited(PATIENCE_WITH_A_STUCK_FORK)
}

pub(crate) struct Guard<'a, T> {
    word: &'a Word,
    unlocked: usize,
    /// Not `Sync`, so neither is the guard.
    value: &'a Guarded<T>,
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the guard holds the value's lock (I9).
        unsafe { &*self.value.for_reading() }
    }
}

impl<T> DerefMut for Guard<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the guard holds the value's lock, and is borrowed mutably (I9).
        unsafe { &mut *self.value.for_writing() }
    }
}

impl<T> Drop for Guard<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.word.store(self.unlocked, Release);
    }
}

/// On first use, and so after the global allocator's own handlers: a fork then takes our locks
/// before the allocator's, in the order that a thread does.
#[inline]
fn install_fork_handlers() {
    static INSTALLED: AtomicBool = AtomicBool::new(false);
    if !INSTALLED.load(Relaxed) && !INSTALLED.swap(true, Relaxed) {
        drop(std::hint::black_box(Box::new(0_u8)));
        os::around_fork(Some(before_fork), Some(after_fork::<false>), Some(after_fork::<true>));
    }
}

extern "C" fn before_fork() {
    fork::begin();
    for Padded(word) in WORDS.as_slice() {
        let mut backoff = Backoff::new();
        while !word.try_change(FREE, RESERVED_FOR_FORK) {
            backoff.wait();
        }
    }
}

extern "C" fn after_fork<const IN_CHILD: bool>() {
    FORK_IS_STUCK.store(false, Relaxed);
    for Padded(word) in WORDS.as_slice() {
        let mut backoff = Backoff::new();
        // In the child a borrower is gone, and its table may be half changed, so that stays locked.
        while !word.try_change(RESERVED_FOR_FORK, FREE) && !IN_CHILD {
            backoff.wait();
        }
    }
    fork::end();
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// The call is ambiguous, and so fails to compile, for a type that is `Sync`.
    trait UnlessSync<Which> {
        const IS_SYNC: bool = false;
    }
    impl<T> UnlessSync<()> for T {}
    impl<T: Sync> UnlessSync<u8> for T {}

    const _: () = assert!(!<Guard<'static, Cell<u8>> as UnlessSync<_>>::IS_SYNC);
}
