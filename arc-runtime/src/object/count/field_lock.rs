//! The cell of an atomic class's field.
//!
//! A store takes the field's own lock, which is free of atomics while the domain is biased. There
//! are three ways to read: under that lock, in the owner's section, and by a peek that may be stale.

use std::mem::{self, ManuallyDrop};
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::access;
use super::bias::domain::Domain;
use super::bias::record::{OwnRecord, WideSection};
use crate::platform::sync::{Backoff, PointerCell, PointerWords, Word};

const LOCKED: usize = 1 << Domain::BITS;
/// One store, in place. A peek at two words compares this count before and after.
const VERSION: usize = LOCKED << 1;

/// A pointer of one or two words, or a wrapper of one.
///
/// # Safety
/// Unless it is null, all its bytes are initialised. If it is null, all zeroes is the same value.
pub unsafe trait Pointer: Sized {
    /// Is it `None`?
    fn is_null(&self) -> bool;
}

/// A pointer that threads read and replace.
pub struct FieldLock<P> {
    /// From the top: the version, `LOCKED` and the domain.
    state: Word,
    value: PointerCell<P>,
}

// SAFETY: the cell is atomic, and the lock or the owner's section lends its value to one thread at
// a time (I4, I9).
unsafe impl<P: Send> Sync for FieldLock<P> {}

#[inline(always)]
fn into_words<P: Pointer>(pointer: P) -> PointerWords {
    let (pointer, mut words) = (ManuallyDrop::new(pointer), [ptr::null_mut(); 2]);
    if !pointer.is_null() {
        // SAFETY: `PointerCell` checks that a `P` fits, and this one has no uninitialised byte (I1).
        unsafe { (&raw mut words).cast::<ManuallyDrop<P>>().write(pointer) }
    }
    words
}

/// # Safety
/// The words are those of one store into a `FieldLock<P>`.
#[inline(always)]
unsafe fn from_words<P>(words: PointerWords) -> ManuallyDrop<P> {
    // SAFETY: `into_words` copied a `P` there, or left the zeroes of a null one (I1).
    unsafe { mem::transmute_copy(&words) }
}

impl<P: Pointer> FieldLock<P> {
    #[inline(always)]
    pub(crate) fn new(value: P, domain: Domain) -> Self {
        Self { state: Word::new(domain.bits()), value: PointerCell::new(into_words(value)) }
    }

    #[inline(always)]
    fn domain(&self) -> Domain {
        Domain::of(self.state.load(Relaxed))
    }

    /// Gives the state that unlocks it again.
    #[inline(always)]
    fn lock(&self) -> usize {
        let take = |state| if state & LOCKED == 0 { Some(state | LOCKED) } else { None };
        let mut backoff = Backoff::new();
        loop {
            match access::update(&self.state, self.domain(), take) {
                Ok(unlocked) => return unlocked,
                Err(_) => backoff.wait(),
            }
        }
    }

    #[inline(always)]
    pub(crate) fn replace(&self, value: P) -> P {
        let new = into_words(value);
        let unlocked = self.lock();
        let old = self.value.load();
        self.value.store(new);
        self.state.store(unlocked.wrapping_add(VERSION), Release);
        // SAFETY: the lock kept other stores out (I9), and the cell has let go of the value.
        ManuallyDrop::into_inner(unsafe { from_words(old) })
    }

    /// The field stays locked for good if `read` panics or comes back to it.
    #[inline(always)]
    pub(crate) fn read_locked<R>(&self, read: impl FnOnce(&P) -> R) -> R {
        let unlocked = self.lock();
        // SAFETY: the lock keeps stores out until the copy has been used (I9).
        let result = read(&*unsafe { from_words::<P>(self.value.load()) });
        self.state.store(unlocked, Release);
        result
    }

    /// Reads without locking, if this thread owns the field's domain.
    ///
    /// # Safety
    /// `read` keeps the rules of a section: it takes no lock and runs no user code.
    #[inline(always)]
    pub(crate) unsafe fn read_if_owned<R>(
        &self,
        read: impl FnOnce(&P, &WideSection) -> Option<R>,
    ) -> Option<R> {
        let Some(record) = OwnRecord::current() else { return None };
        let Some(section) = record.enter_widely(self.domain()) else { return None };
        // SAFETY: any other thread revokes before it stores, and so waits for the section (I4).
        read(&*unsafe { from_words::<P>(self.value.load()) }, &section)
    }

    /// A copy of a value that the field had during the call, unless a store was under way.
    ///
    /// # Safety
    /// The value may have been dropped since, so the caller uses only its address until it has
    /// proved otherwise.
    #[inline(always)]
    pub(crate) unsafe fn peek(&self) -> Option<ManuallyDrop<P>> {
        let is_wide = size_of::<P>() > size_of::<usize>();
        let before = if is_wide { self.state.load(Acquire) } else { 0 };
        let words = self.value.load();
        if is_wide && (before & LOCKED != 0 || self.state.load(Relaxed) != before) {
            return None;
        }
        // SAFETY: one word cannot tear, and the version shows that two did not (I9).
        Some(unsafe { from_words(words) })
    }
}

impl<P> FieldLock<P> {
    #[inline(always)]
    pub(crate) fn into_inner(self) -> P {
        // SAFETY: nothing else can store, and the cell's own drop does not run (I2).
        ManuallyDrop::into_inner(unsafe { from_words(ManuallyDrop::new(self).value.load()) })
    }
}

impl<P> Drop for FieldLock<P> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: nothing else can store, and the cell is not read again (I2).
        drop(ManuallyDrop::into_inner(unsafe { from_words::<P>(self.value.load()) }));
    }
}
