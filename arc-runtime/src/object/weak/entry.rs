//! The weak entry: its memory and its own count.
//!
//! The object and each weak reference own one reference to it, and the last one frees it (I6). It
//! is counted as its object is, in the same domain.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::object::count::access::{Access, Counted, Plain, Stamped, Which};
use crate::object::count::bias::domain::Domain;
use crate::object::header::Counting;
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

const SHAPE: &Shape = &Shape::of::<WeakEntry>();

impl Stamped for WeakEntry {
    #[inline(always)]
    fn main_word(&self) -> &Word {
        &self.object
    }

    #[inline(always)]
    fn stamped_word(&self) -> &Word {
        &self.references
    }
}

impl WeakEntry {
    #[inline(always)]
    pub(in crate::object) fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    /// # Safety
    /// The address is that of an entry, which stays allocated for `'a`.
    #[inline(always)]
    pub(in crate::object) unsafe fn at<'a>(address: usize) -> &'a Self {
        // SAFETY: `slabs` exposed the entry's provenance (I6).
        unsafe { flat::borrow(ptr::with_exposed_provenance(address)) }
    }

    #[allow(dead_code, reason = "the feature `objc-abi` uses it")]
    pub(super) fn is_confined(&self) -> bool {
        self.references.load(Relaxed) & IS_CONFINED != 0
    }
}

impl Plain<'_, WeakEntry> {
    #[inline(always)]
    pub(super) fn add_reference(self) {
        check_for_overflow(self.add_to_stamped(REFERENCE));
    }

    /// # Safety
    /// The caller gives up a reference that it owns.
    #[inline(always)]
    pub(super) unsafe fn remove_reference(self) {
        if self.add_to_stamped(MINUS_ONE) < REFERENCE {
            // SAFETY: no reference is left (I6).
            unsafe { free(self.get().address()) }
        }
    }
}

impl<'a> Counted<'a, WeakEntry> {
    /// A new entry with two references: the object's and the caller's.
    #[inline(always)]
    pub(in crate::object) fn allocate(object: Counted<'a>) -> Self {
        let stamp = match object.counting() {
            Counting::Confined => IS_CONFINED,
            Counting::Atomic => object.domain().bits(),
        };
        let entry = WeakEntry {
            object: Word::new(object.get().address()),
            references: Word::new((2 * REFERENCE) | stamp),
        };
        let memory = slabs::allocate(SHAPE).as_ptr() as *mut WeakEntry;
        // SAFETY: the memory is fresh and has an entry's shape (I10). It is counted as its object.
        unsafe {
            memory.write(entry);
            Self::new(flat::borrow(memory), object.counting())
        }
    }

    /// How many references there are, the object's own included.
    #[inline(always)]
    pub(super) fn references(self) -> usize {
        self.load(Which::Stamped, Acquire) / REFERENCE
    }

    #[inline(always)]
    pub(super) fn add_reference(self) {
        check_for_overflow(self.add(Which::Stamped, REFERENCE, Relaxed));
    }

    /// # Safety
    /// The caller gives up a reference that it owns.
    #[inline(always)]
    pub(super) unsafe fn remove_reference(self) {
        // SAFETY: the reference is the caller's, and the entry is freed only if none is left (I6).
        unsafe {
            // A sole holder needs no update, and so no revocation.
            if self.references() == 1 || self.is_last_to_leave(self.access()) {
                free(self.get().address());
            }
        }
    }

    /// Subtracts a reference, and says whether the caller must free the entry.
    ///
    /// # Safety
    /// The caller gives up a reference that it owns, and the access is to this entry.
    #[inline(always)]
    pub(super) unsafe fn is_last_to_leave(self, access: Access<WeakEntry>) -> bool {
        let left = access.add(Which::Stamped, MINUS_ONE, Release);
        access.end();
        // The load is for its ordering.
        left < REFERENCE && self.references() == 0
    }
}

#[inline(always)]
fn check_for_overflow(references: usize) {
    if references > isize::MAX as usize {
        overflow();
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
        let block = ptr::with_exposed_provenance_mut::<u8>(entry);
        slabs::free(std::mem::transmute::<*mut u8, ptr::NonNull<u8>>(block), SHAPE);
    }
}
