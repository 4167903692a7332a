//! The weak entry: its memory and its own count.
//!
//! The object and each weak reference own one reference to it, and the last one frees it (I6). It
//! is counted as its object is, in the same domain.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use crate::object::count::access::{CountedAs, MAIN, STAMPED, Stamped};
use crate::object::count::bias::domain::Domain;
use crate::object::count::update::{Access, with_access};
use crate::platform::flat;
use crate::platform::report::fatal;
use crate::platform::slabs::{self, Shape};
use crate::platform::sync::{Backoff, Word};

#[repr(C, align(16))]
pub(crate) struct WeakEntry {
    /// The object's address, perhaps with `LOCKED`, or zero once it dies.
    pub(in crate::object) object: Word,
    /// From the top: a count of references, `IS_CONFINED` and the object's domain.
    pub(in crate::object) references: Word,
}

/// A thread is retaining through the entry, so the object's memory must stay.
pub(super) const LOCKED: usize = 1;

const IS_CONFINED: usize = 1 << Domain::BITS;
/// One reference, in place.
pub(in crate::object) const REFERENCE: usize = IS_CONFINED << 1;
const MINUS_ONE: usize = REFERENCE.wrapping_neg();

/// The rest of the word is headroom for threads that race the check.
const MOST_REFERENCES: usize = usize::MAX / 2;

const SHAPE: &Shape = &Shape::of::<WeakEntry>();

impl Stamped for WeakEntry {
    #[inline(always)]
    fn word<const WHICH: bool>(&self) -> &Word {
        if WHICH { &self.object } else { &self.references }
    }
}

impl WeakEntry {
    /// # Safety
    /// The address is that of an entry, which stays allocated for `'a`.
    #[inline(always)]
    #[allow(dead_code, reason = "the feature `objc-abi` uses it")]
    pub(in crate::object) unsafe fn at<'a>(address: usize) -> &'a Self {
        // SAFETY: `slabs` exposed the entry's provenance (I6).
        unsafe { flat::borrow(ptr::with_exposed_provenance(address)) }
    }

    #[allow(dead_code, reason = "the feature `objc-abi` uses it")]
    pub(super) fn is_confined(&self) -> bool {
        self.references.load(Relaxed) & IS_CONFINED != 0
    }
}

/// An entry that is in use for `'a`, on a thread that may count it.
pub(in crate::object) type EntryRef<'a, const IS_ATOMIC: bool> =
    CountedAs<'a, IS_ATOMIC, WeakEntry>;

impl<const IS_ATOMIC: bool> EntryRef<'_, IS_ATOMIC> {
    /// A new entry that names this address, or none, and has two references: the object's and the
    /// caller's.
    ///
    /// # Safety
    /// Nothing loads through it unless the address is that of an object of the domain, which has
    /// it as its entry. It is used no longer than either reference lasts.
    #[inline(always)]
    pub(in crate::object) unsafe fn allocate(object: usize, domain: Domain) -> Self {
        let stamp = if IS_ATOMIC { domain.bits() } else { IS_CONFINED };
        let references = Word::new(const { 2 * REFERENCE } | stamp);
        let memory = slabs::allocate(SHAPE).as_ptr() as *mut WeakEntry;
        // SAFETY: the memory is fresh and has an entry's shape (I10), and no other thread has it.
        unsafe {
            memory.write(WeakEntry { object: Word::new(object), references });
            Self::new(memory)
        }
    }

    /// How many references there are, the object's own included.
    #[inline(always)]
    pub(super) fn references(self) -> usize {
        self.load::<STAMPED>(Acquire) >> const { REFERENCE.ilog2() }
    }

    #[inline(always)]
    pub(super) fn add_reference(self) {
        if self.add::<STAMPED, REFERENCE>() > MOST_REFERENCES {
            overflow();
        }
    }
}

/// One reference to an entry, which is being given up.
#[must_use]
#[repr(transparent)]
pub(super) struct EntryCount<'a, const IS_ATOMIC: bool>(EntryRef<'a, IS_ATOMIC>);

impl<'a, const IS_ATOMIC: bool> EntryCount<'a, IS_ATOMIC> {
    /// # Safety
    /// The caller gives up a reference that it owns, and uses no copy of `entry` that rested on it.
    #[inline(always)]
    pub(super) unsafe fn new(entry: EntryRef<'a, IS_ATOMIC>) -> Self {
        Self(entry)
    }

    /// Gives up a weak handle's reference.
    #[inline(always)]
    pub(super) fn give_up(self) {
        self.leave::<false>();
    }

    /// Gives up the object's reference, having made the entry nil.
    #[inline(always)]
    pub(super) fn clear(self) {
        self.leave::<true>();
    }

    #[inline(always)]
    fn leave<const CLEARS: bool>(self) {
        let Self(entry) = self;
        // A sole holder needs no update, and so no revocation.
        if IS_ATOMIC && entry.references() == 1 {
            std::hint::cold_path();
            // SAFETY: ours was the only reference (I6).
            return unsafe { free(entry.address()) };
        }
        with_access!(entry, |access| {
            if CLEARS {
                make_nil(&access);
            }
            let left = access.add::<STAMPED, MINUS_ONE>();
            access.end();
            // The load is for its ordering.
            if left < REFERENCE && (!IS_ATOMIC || entry.references() == 0) {
                std::hint::cold_path();
                // SAFETY: that was the subtraction of the last reference (I6).
                unsafe { free(entry.address()) }
            }
        });
    }
}

/// Only a shared entry can be locked now, by a load that is about to fail.
#[inline(always)]
fn make_nil<A: Access>(access: &A) {
    #[inline(always)]
    fn unless_locked<A: Access>(word: usize) -> Option<usize> {
        if A::IS_SHARED && word & LOCKED != 0 { None } else { Some(0) }
    }
    let mut backoff = None;
    while let Err(_) = access.update::<MAIN>(unless_locked::<A>) {
        backoff.get_or_insert_with(Backoff::new).wait();
    }
}

/// These two cannot unwind, which spares each weak handle a landing pad.
#[cold]
extern "C" fn overflow() -> ! {
    fatal("weak reference count overflow")
}

/// # Safety
/// The address is that of an entry, which nothing uses again.
#[inline(never)]
pub(super) unsafe extern "C" fn free(entry: usize) {
    // SAFETY: `allocate` took this block from the slabs, so it is not null (I10).
    unsafe {
        slabs::free(std::mem::transmute::<*mut u8, ptr::NonNull<u8>>(entry as *mut u8), SHAPE);
    }
}
