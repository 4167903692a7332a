//! The lock of the side tables and the bias registry.
//!
//! It costs one atomic update where `Mutex` costs two, and a fork handler can hold it with no
//! guard.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::sync::{Backoff, Guarded, Word, constructor};

pub(crate) struct Lock<T> {
    held: Word,
    value: Guarded<T>,
}

// SAFETY: only the holder of the lock reaches the value (I9).
unsafe impl<T: Send> Sync for Lock<T> {}

impl<T> Lock<T> {
    constructor! {
        pub(crate) fn new(value: T) -> Self {
            Self { held: Word::new(0), value: Guarded::new(value) }
        }
    }

    #[inline]
    pub(crate) fn lock(&self) -> Guard<'_, T> {
        let mut backoff = Backoff::default();
        while self.held.swap(1, Acquire) != 0 {
            while self.held.load(Relaxed) != 0 {
                backoff.wait();
            }
        }
        Guard(self)
    }

    /// Takes back a guard that was forgotten.
    ///
    /// # Safety
    /// This thread locked it and forgot the guard.
    pub(crate) unsafe fn resume(&self) -> Guard<'_, T> {
        Guard(self)
    }
}

pub(crate) struct Guard<'a, T>(&'a Lock<T>);

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the guard holds the lock (I9).
        unsafe { &*self.0.value.for_reading() }
    }
}

impl<T> DerefMut for Guard<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the guard holds the lock (I9).
        unsafe { &mut *self.0.value.for_writing() }
    }
}

impl<T> Drop for Guard<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.0.held.store(0, Release);
    }
}
