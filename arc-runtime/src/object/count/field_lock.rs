//! The cell of an atomic class's field.
//!
//! A store takes the field's own lock, which is free of atomics while the domain is biased. There
//! are three ways to read: under that lock, in the owner's section, and by a peek that may be stale.

use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::bias::domain::Domain;
use super::bias::record::{OwnRecord, WideSection};
use crate::platform::flat::PointerWords;
use crate::platform::sync::{Backoff, PointerCell, Word};

const LOCKED: usize = 1 << Domain::BITS;
/// One store, in place. A peek at two words compares this count before and after.
const VERSION: usize = LOCKED << 1;

/// A pointer of one or two words, or a wrapper of one.
///
/// # Safety
/// Unless it is null and wide, all its bytes are initialised. If it is null, all zeroes is the same
/// value.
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
    if const { size_of::<P>() > size_of::<usize>() } && pointer.is_null() {
        return PointerWords::NULL;
    }
    // SAFETY: a `Pointer` is initialised whole, unless it is wide and null (I1).
    unsafe { PointerWords::of(pointer) }
}

/// Takes the lock in a state word, and gives the state that unlocks it again.
#[inline(always)]
fn lock(word: &Word) -> usize {
    #[inline(never)]
    extern "C" fn lock_atomically(word: &Word) -> usize {
        Domain::stamped_on(word).share();
        let mut backoff = Backoff::new();
        loop {
            let state = word.peek();
            if state & LOCKED != 0 {
                backoff.wait();
            } else if word.compare_and_swap(state, state | LOCKED) == state {
                return state;
            }
        }
    }
    if let Some(record) = OwnRecord::current() {
        let state = word.peek();
        if state & LOCKED == 0 && record.try_store(Domain::of(state), word, state | LOCKED) {
            return state;
        }
    }
    lock_atomically(word)
}

impl<P: Pointer> FieldLock<P> {
    #[inline(always)]
    pub(crate) fn new(value: P, domain: Domain) -> Self {
        Self { state: Word::new(domain.bits()), value: PointerCell::new(into_words(value)) }
    }

    #[inline(always)]
    pub(crate) fn replace(&self, value: P) -> P {
        let new = into_words(value);
        let unlocked = lock(&self.state);
        // SAFETY: the lock keeps other stores out (I9), and the cell now lets go of the value.
        let old = unsafe { self.copy() };
        self.value.store(new);
        self.state.store(unlocked.wrapping_add(VERSION), Release);
        ManuallyDrop::into_inner(old)
    }

    /// The field stays locked for good if `read` panics or comes back to it.
    #[inline(always)]
    pub(crate) fn read_locked<R>(&self, read: impl FnOnce(&P) -> R) -> R {
        let unlocked = lock(&self.state);
        // SAFETY: the lock keeps stores out until the copy has been used (I9).
        let result = read(&*unsafe { self.copy() });
        self.state.store(unlocked, Release);
        result
    }

    /// Reads without locking, if this thread owns the field's domain.
    ///
    /// # Safety
    /// `read` keeps the rules of a section: it takes no lock, runs no user code and does not panic.
    #[inline(always)]
    pub(crate) unsafe fn read_if_owned<R>(
        &self,
        record: OwnRecord,
        read: impl FnOnce(&P, &WideSection) -> Option<R>,
    ) -> Option<R> {
        let section = record.enter_widely();
        if !section.covers(Domain::stamped_on(&self.state)) {
            section.end();
            return None;
        }
        // SAFETY: any other thread revokes before it stores, and so waits for the section (I4).
        let result = read(&*unsafe { self.copy() }, &section);
        section.end();
        result
    }

    /// The first word of a value that the field had during the call.
    #[inline(always)]
    pub(crate) fn first_word(&self) -> usize {
        self.value.load().0 as usize
    }

    /// A copy of a value that the field had during the call, unless a store was under way.
    ///
    /// # Safety
    /// The value may have been dropped since, so the caller uses only its address until it has
    /// proved otherwise.
    #[inline(always)]
    pub(crate) unsafe fn peek(&self) -> Option<ManuallyDrop<P>> {
        let is_wide = const { size_of::<P>() > size_of::<usize>() };
        let before = if is_wide { self.state.load(Acquire) } else { 0 };
        let words = self.value.load();
        if is_wide && (before & LOCKED != 0 || self.state.peek() != before) {
            return None;
        }
        // SAFETY: one word cannot tear, and the version shows that two did not (I9).
        Some(unsafe { words.into_pointer() })
    }
}

impl<P> FieldLock<P> {
    /// # Safety
    /// No store races the call. The caller drops the copy only if the cell lets go of the value, and
    /// else uses it only while it keeps stores out.
    #[inline(always)]
    unsafe fn copy(&self) -> ManuallyDrop<P> {
        // SAFETY: the words are of one store, and so a `P` or the zeroes of a null one (I1).
        unsafe { self.value.load().into_pointer() }
    }

    #[inline(always)]
    pub(crate) fn into_inner(self) -> P {
        // SAFETY: nothing else can store, and the cell's own drop does not run (I2).
        ManuallyDrop::into_inner(unsafe { ManuallyDrop::new(self).copy() })
    }
}

impl<P> Drop for FieldLock<P> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: nothing else can store, and the cell is not read again (I2).
        let _value = ManuallyDrop::into_inner(unsafe { self.copy() });
    }
}
