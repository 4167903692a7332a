//! A weak reference in one word of C's memory, which threads may load and store at once.

use std::num::NonZero;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::entry::{Entry, NO_SLAB};
use super::slab::SLAB_ENTRIES;
use super::word::{CONFINED, RawWeak};
use crate::object::count::bias::Domain;
use crate::object::events;
use crate::object::raw::RawObject;
use crate::object::side_table::Key;
use crate::object::tagged::MARKER;
use crate::platform::sync::Word;

/// The place of a confined object's entry that is an allocation of its own and that a variable has
/// named. A leak checker wants a pointer to the start of such an allocation, so the variable leaves
/// the `CONFINED` bit out and the entry remembers it.
const CONFINED_NO_SLAB: usize = NO_SLAB - 1;
const _: () = assert!(CONFINED_NO_SLAB >= SLAB_ENTRIES);

/// Holds one [`RawWeak`], or zero for nil.
///
/// Its unsafe methods ask that it is zero or was written by [`Self::initialise`], and that while it
/// names a confined object, live or dead, only that object's thread uses it.
#[repr(transparent)]
pub(crate) struct WeakVariable(Word);

impl WeakVariable {
    /// Ignores what the variable held.
    ///
    /// # Safety
    /// The caller gives up the reference, and no other thread uses the variable meanwhile.
    #[inline]
    pub(crate) unsafe fn initialise(&self, weak: Option<RawWeak>) {
        // SAFETY: passed on from the caller (I3, I6).
        self.0.store(weak.map_or(0, |weak| unsafe { encode(weak) }), Release);
    }

    /// Gives the caller the old reference, which no load is still using.
    ///
    /// # Safety
    /// See the type; the caller gives up the new reference.
    #[inline]
    pub(crate) unsafe fn replace(&self, weak: Option<RawWeak>) -> Option<RawWeak> {
        // SAFETY: the lock keeps out other stores, and loads of an entry that threads share (I9).
        self.locked(|old| unsafe {
            self.initialise(weak);
            decode(old)
        })
    }

    /// Gives the caller the reference, and leaves nil.
    ///
    /// # Safety
    /// See the type; no other thread uses the variable meanwhile.
    #[inline]
    pub(crate) unsafe fn take_unshared(&self) -> Option<RawWeak> {
        let word = self.0.load(Acquire);
        self.0.store(0, Relaxed);
        // SAFETY: the variable's reference is now ours (I6).
        unsafe { decode(word) }
    }

    /// The object at +1, unless it has started to die.
    ///
    /// # Safety
    /// See the type.
    #[inline]
    pub(crate) unsafe fn load(&self) -> Option<RawObject> {
        // SAFETY: `read` keeps the reference held (I6).
        unsafe { self.read(|weak| RawWeak::load(Some(weak))) }
    }

    /// Another reference to the same entry.
    ///
    /// # Safety
    /// See the type.
    #[inline]
    pub(crate) unsafe fn copy(&self) -> Option<RawWeak> {
        // SAFETY: `read` keeps the reference held (I6).
        unsafe {
            self.read(|weak| {
                RawWeak::copy(Some(weak));
                Some(weak)
            })
        }
    }

    /// Lends the reference to `reader`, which must run no user code.
    #[inline(always)]
    unsafe fn read<R>(&self, reader: impl FnOnce(RawWeak) -> Option<R>) -> Option<R> {
        let word = NonZero::new(self.0.load(Acquire))?;
        events::deferred(|| {
            // A tagged value has no entry, and no other thread may store over a confined one (I3).
            if word.get() & (CONFINED | MARKER) != 0 {
                return reader(RawWeak(word));
            }
            // SAFETY: under the lock no store can take the variable's reference (I6, I9).
            self.locked(|word| reader(unsafe { decode(word) }?))
        })
    }

    /// The lock is that of associations, under which it is already safe to retain and to fork.
    #[inline(always)]
    fn locked<R>(&self, work: impl FnOnce(usize) -> R) -> R {
        let _guard = Key::new(std::ptr::from_ref(self).addr()).lock_associations();
        work(self.0.load(Acquire))
    }
}

/// # Safety
/// The reference is held, and a confined one is on its thread.
#[inline(always)]
unsafe fn encode(weak: RawWeak) -> usize {
    let word = weak.0.get();
    if word & (CONFINED | MARKER) != CONFINED {
        return word;
    }
    // SAFETY: the reference keeps the entry (I6), which only this thread touches (I3).
    unsafe {
        let entry = Entry::at(word - CONFINED);
        if entry.place() < SLAB_ENTRIES {
            return word;
        }
        let mark = (NO_SLAB ^ CONFINED_NO_SLAB) << Domain::BITS;
        entry.references.set_plain(entry.references.get_plain() & !mark);
        entry.address()
    }
}

/// # Safety
/// The word is zero, or is from [`encode`] and its reference is still held.
#[inline(always)]
unsafe fn decode(word: usize) -> Option<RawWeak> {
    let word = NonZero::new(word)?;
    let is_marked = word.get() & (CONFINED | MARKER) == 0 && {
        // SAFETY: the reference keeps the entry allocated (I6).
        let references = unsafe { Entry::at(word.get()) }.references.load(Relaxed);
        (references >> Domain::BITS) & NO_SLAB == CONFINED_NO_SLAB
    };
    Some(RawWeak(if is_marked { word | CONFINED } else { word }))
}
