//! The lock of an atomic class's field, which is free of atomics while its domain is biased.

use std::sync::atomic::Ordering::{Relaxed, Release};

use super::access::Access;
use super::bias::{Domain, WideSection};
use crate::platform::sync::{Backoff, Guarded, Word};

const LOCKED: usize = 1 << Domain::BITS;

/// A value that threads read and replace, one at a time.
pub struct FieldLock<V> {
    /// `LOCKED`, above the domain.
    state: Word,
    value: Guarded<V>,
}

// SAFETY: the lock, or the owner's section, admits one thread at a time (I4, I9).
unsafe impl<V: Send> Sync for FieldLock<V> {}

impl<V> FieldLock<V> {
    #[inline(always)]
    pub(crate) fn new(value: V, domain: Domain) -> Self {
        Self { state: Word::new(domain.bits()), value: Guarded::new(value) }
    }

    /// `work` must not panic or run user code.
    #[inline(always)]
    pub(crate) fn with<R>(&self, work: impl FnOnce(&mut V) -> R) -> R {
        let mut backoff = Backoff::default();
        let unlocked = loop {
            // SAFETY: the domain is the word's own (I4).
            let taken = unsafe { Access::atomic(&self.state, LOCKED) }
                .update(&self.state, |state| (state & LOCKED == 0).then_some(state | LOCKED));
            match taken {
                Ok(unlocked) => break unlocked,
                Err(_) => backoff.wait(),
            }
        };
        // SAFETY: we hold the lock, and `work` cannot come back to this field (I9).
        let result = work(unsafe { &mut *self.value.for_writing() });
        self.state.store(unlocked, Release);
        result
    }

    /// Reads without locking, if this thread owns the field's domain. `read` runs in a section.
    #[inline(always)]
    pub(crate) fn read_if_owned<R>(
        &self,
        read: impl FnOnce(&V, &WideSection) -> Option<R>,
    ) -> Option<R> {
        let section = WideSection::enter(Domain::of(self.state.load(Relaxed)))?;
        // SAFETY: any other thread revokes before it locks, and so waits for the section (I4); this
        // thread does not hold the lock, since nothing under it reads a field (I9).
        read(unsafe { &*self.value.for_reading() }, &section)
    }
}
