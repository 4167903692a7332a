//! The weak entry: the one record that all weak references to an object share.

use std::ptr;

use crate::object::count::bias::Domain;
use crate::platform::sync::Word;

#[repr(C, align(16))]
pub(in crate::object) struct Entry {
    /// The object's address and two flags, or zero once it dies. The link, while the entry is free.
    pub(in crate::object) object: Word,
    /// From the top: a count of references, the entry's place in its slab, and the object's domain.
    pub(in crate::object) references: Word,
}

/// A thread is retaining through the entry, so the object's memory must stay.
pub(in crate::object) const LOCKED: usize = 1;
/// Threads may retain through the entry under an announcement instead of the lock.
pub(in crate::object) const POPULAR: usize = 2;

const PLACE_BITS: u32 = 8;
/// The place of an entry that is an allocation of its own.
pub(in crate::object) const NO_SLAB: usize = (1 << PLACE_BITS) - 1;
/// One reference, in place.
pub(in crate::object) const REFERENCE: usize = 1 << (Domain::BITS + PLACE_BITS);

impl Entry {
    #[inline(always)]
    pub(in crate::object) fn new(
        object: usize,
        references: usize,
        place: usize,
        domain: Domain,
    ) -> Self {
        let references = (references * REFERENCE) | (place << Domain::BITS) | domain.bits();
        Self { object: Word::new(object), references: Word::new(references) }
    }

    /// # Safety
    /// The address is that of an entry, which stays allocated while the result is used.
    #[inline(always)]
    pub(in crate::object) unsafe fn at<'a>(address: usize) -> &'a Self {
        // SAFETY: the memory of entries is exposed when it is allocated (I6).
        unsafe { &*ptr::with_exposed_provenance(address) }
    }

    #[inline(always)]
    pub(in crate::object) fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    /// # Safety
    /// No other thread uses the entry.
    #[inline(always)]
    pub(in crate::object) unsafe fn place(&self) -> usize {
        // SAFETY: the caller has the entry to itself (I10).
        (unsafe { self.references.get_plain() } >> Domain::BITS) & NO_SLAB
    }
}
