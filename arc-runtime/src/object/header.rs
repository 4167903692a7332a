//! The 16 bytes that start every heap object.

use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::Relaxed;

use super::count::access::{Access, Counting};
use super::count::bias::{self, Domain};
use super::descriptor::Descriptor;
use super::isa::{self, Isa};
use crate::platform::report::fatal;
use crate::platform::sync::Word;

#[repr(C)]
pub(crate) struct Header {
    pub(super) isa: Word,
    /// The weak entry above the bias domain; the link, while queued for teardown.
    pub(super) extension: Word,
}

impl Header {
    /// The header of a new object, with a count of one.
    #[inline(always)]
    pub(crate) fn new(class: &'static Descriptor, counting: Counting) -> Self {
        let class_address = ptr::from_ref(class).expose_provenance();
        let (flags, domain) = match counting {
            Counting::Confined => (0, Domain::SHARED),
            Counting::Atomic => (isa::ATOMIC, bias::domain_for_new_object(class_address)),
        };
        let Some(isa) = Isa::new(class_address, flags) else {
            fatal("a class is loaded at an address that does not fit the 48 bits of an isa word")
        };
        Self { isa: Word::new(isa.0), extension: Word::new(domain.bits()) }
    }

    /// # Safety
    /// The address is that of a heap object, which stays allocated while the result is used.
    #[inline(always)]
    pub(super) unsafe fn at<'a>(address: usize) -> &'a Self {
        // SAFETY: an object starts with its header, and its provenance is exposed (I1).
        unsafe { &*ptr::with_exposed_provenance(address) }
    }

    #[inline(always)]
    pub(super) fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    /// A pointer that may reach, and free, the whole allocation.
    #[inline(always)]
    pub(super) fn allocation<T>(&self) -> NonNull<T> {
        NonNull::with_exposed_provenance(NonNull::from(self).addr())
    }

    #[inline(always)]
    pub(super) fn snapshot(&self) -> Isa {
        Isa(self.isa.load(Relaxed))
    }

    #[inline(always)]
    pub(crate) fn class(&self) -> &'static Descriptor {
        // SAFETY: `new` packed the exposed address of a static descriptor, and it never changes
        // (I7).
        unsafe { &*ptr::with_exposed_provenance(self.snapshot().class_address()) }
    }

    #[inline(always)]
    pub(super) fn counting(&self) -> Counting {
        if self.snapshot().has(isa::ATOMIC) { Counting::Atomic } else { Counting::Confined }
    }

    /// Has the last release been made?
    pub(crate) fn is_dying(&self) -> bool {
        self.snapshot().has(isa::DEALLOCATING) || self.snapshot().inline_count() == 0
    }

    #[inline(always)]
    pub(crate) fn domain(&self) -> Domain {
        Domain::of(self.extension.load(Relaxed))
    }

    /// Gains the right to update the header's words.
    ///
    /// # Safety
    /// `counting` is the object's own, and a confined object is on its thread.
    #[inline(always)]
    pub(super) unsafe fn access(&self, counting: Counting) -> Access {
        // SAFETY: the caller vouches for confinement (I3); the domain is the header's own (I4).
        unsafe { Access::to(counting, &self.extension) }
    }

    /// # Safety
    /// As for [`Self::access`].
    #[inline(always)]
    pub(super) unsafe fn set_flag(&self, flag: usize, counting: Counting) {
        // SAFETY: passed on from the caller (I3).
        let _ = unsafe { self.access(counting) }.update(&self.isa, |isa| Some(isa | flag));
    }
}

#[cfg(not(arc_loom))]
const _: () = assert!(size_of::<Header>() == 16);
