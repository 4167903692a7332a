//! The weak entry: its memory and its own count.
//!
//! The object and each weak reference own one reference to it, and the last one frees it (I6). It
//! is counted as its object is, in the same domain.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::object::count::access::{Access, CountedAs, STAMPED, Stamped};
use crate::object::count::bias::domain::Domain;
use crate::object::count::bias::record::OwnRecord;
use crate::platform::flat;
use crate::platform::report::fatal;
use crate::platform::slabs::{self, Shape};
use crate::platform::sync::Word;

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
        if self.add::<STAMPED>(REFERENCE, Relaxed) > MOST_REFERENCES {
            overflow();
        }
    }

    /// # Safety
    /// The caller gives up a reference that it owns.
    #[inline(always)]
    pub(super) unsafe fn remove_reference(self) {
        let address = self.address();
        // SAFETY: the reference is the caller's, and the entry is freed only if none is left (I6).
        unsafe {
            // A sole holder needs no update, and so no revocation.
            let is_last = if IS_ATOMIC {
                self.references() == 1 || self.is_last_to_leave(self.access())
            } else {
                self.add::<STAMPED>(MINUS_ONE, Release) < REFERENCE
            };
            if is_last {
                free(address);
            }
        }
    }

    /// Subtracts a reference, and says whether the caller must free the entry.
    ///
    /// # Safety
    /// The caller gives up a reference that it owns, and the access is to this entry.
    #[inline(always)]
    pub(super) unsafe fn is_last_to_leave(self, access: Access<IS_ATOMIC, WeakEntry>) -> bool {
        let left = access.add::<STAMPED>(MINUS_ONE, Release);
        access.end();
        // The load is for its ordering.
        left < REFERENCE && (!IS_ATOMIC || self.references() == 0)
    }
}

impl EntryRef<'_, true> {
    /// Adds a reference, if this thread owns the domain. It makes no call.
    #[inline(always)]
    pub(super) fn try_add_as_owner(self) -> bool {
        let references = self.get().references.peek().wrapping_add(REFERENCE);
        references <= MOST_REFERENCES && self.try_store_as_owner(references)
    }

    /// Removes one, if this thread owns the domain and another is left. It makes no call.
    ///
    /// # Safety
    /// If it does, the caller gives up a reference that it owns.
    #[inline(always)]
    pub(super) unsafe fn try_remove_as_owner(self) -> bool {
        let references = self.get().references.peek().wrapping_sub(REFERENCE);
        references >= REFERENCE && self.try_store_as_owner(references)
    }

    #[inline(always)]
    fn try_store_as_owner(self, references: usize) -> bool {
        let Some(record) = OwnRecord::current() else { return false };
        record.try_store(Domain::of(references), &self.get().references, references)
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
