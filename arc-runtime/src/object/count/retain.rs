//! Retain.
//!
//! A few instructions are inlined, for a confined object or for the owner of an atomic one. The rest
//! is one call, which saves no registers on the way to a slot or to an atomic update. No call here
//! can unwind, which spares each retain a landing pad.

use std::sync::atomic::Ordering::Relaxed;

use super::access::{Counted, MAIN, Plain, Shareable, Untold, Way, either_way};
use super::bias::record::{Outlook, Section, WideSection};
use super::bias::registry::{are_all_counts_plain, take_record};
use super::{hot, spill};
use crate::object::isa::{HOT, Isa, ONE, SPILLED};
use crate::platform::os::barrier;
use crate::platform::sync::prefetch_for_update;

/// A retain that has been counted, and may have left the inline count too high.
#[must_use]
pub(in crate::object) struct Retained<'a> {
    object: Shareable<'a>,
    isa: Isa,
}

impl<'a> Retained<'a> {
    /// Spills if need be. That takes a lock, so it comes after any section.
    #[inline(always)]
    pub(in crate::object) fn settle(self) -> Shareable<'a> {
        if self.isa.is_out_of_range() {
            spill::spill(self.object.counted());
        }
        self.object
    }
}

impl Plain<'_> {
    #[inline(always)]
    pub(crate) fn retain(self) {
        if self.add_to_count::<ONE>().is_out_of_range() {
            spill::spill(self.counted());
        }
    }
}

impl Counted<'_> {
    #[inline(always)]
    pub(in crate::object) fn isa(self) -> Isa {
        Isa(self.load(Relaxed))
    }

    #[inline(always)]
    pub(crate) fn retain(self) {
        either_way!(self, |object| object.retain());
    }

    #[inline]
    pub(crate) fn retain_count(self) -> usize {
        let isa = self.get().snapshot();
        if isa.has(const { HOT | SPILLED }) {
            hot::whole_count(self.get())
        } else {
            isa.inline_count()
        }
    }

    pub(crate) fn spilled_count(self) -> usize {
        spill::inline_and_spilled(self.get()).1
    }
}

impl Untold<'_> {
    #[inline(always)]
    pub(in crate::object) fn retain(self) {
        if !self.try_add_plainly::<ONE>() {
            self.retain_by_call();
        }
    }

    #[inline(never)]
    extern "C" fn retain_by_call(self) {
        match self.way() {
            Way::Atomic(object) => object.retain(),
            Way::Confined(object) => {
                std::hint::cold_path();
                object.retain();
            }
        }
    }
}

impl<'a> Shareable<'a> {
    #[inline]
    pub(crate) fn retain(self) {
        if !barrier::MAY_EXIST {
            return self.retain_shared();
        }
        let outlook = Outlook::now();
        if let Some(record) = outlook.record_if_expecting_own() {
            let isa = self.get().snapshot().retained();
            if !isa.is_out_of_range() && record.try_store(self.domain(), &self.get().isa, isa.0) {
                return;
            }
        }
        retain_unowned(self, outlook);
    }

    #[inline(never)]
    pub(in crate::object) extern "C" fn retain_by_call(self) {
        self.retain();
    }

    /// # Safety
    /// The section is of the object's domain.
    #[inline(always)]
    pub(in crate::object) unsafe fn retain_in(self, section: &Section) -> Retained<'a> {
        Retained { object: self, isa: Isa(section.add::<ONE>(&self.get().isa)) }
    }

    /// Retains, if the section covers the object and the count need not spill.
    #[inline(always)]
    pub(crate) fn try_retain_within(self, section: &WideSection) -> bool {
        let isa = self.get().snapshot().retained();
        !isa.is_out_of_range() && section.try_store(self.domain(), &self.get().isa, isa.0)
    }

    /// Retains an object of a shared domain, unless its count has reached zero.
    #[inline(always)]
    pub(in crate::object) fn try_retain_shared(self) -> Option<Retained<'a>> {
        match self.get().isa.update(
            #[inline(always)]
            |isa| if Isa(isa).inline_count() == 0 { None } else { Some(Isa(isa).retained().0) },
        ) {
            Ok(before) => Some(Retained { object: self, isa: Isa(before).retained() }),
            Err(_) => None,
        }
    }

    #[inline(always)]
    fn add_atomically(self) -> Isa {
        Isa(self.get().isa.fetch_add(ONE, Relaxed)).retained()
    }

    #[inline(always)]
    fn retain_shared(self) {
        Retained { object: self, isa: self.add_atomically() }.settle();
    }
}

#[inline(never)]
extern "C" fn retain_unowned(object: Shareable, outlook: Outlook) {
    let Some(record) = outlook.record() else {
        return if are_all_counts_plain() { object.retain_shared() } else { retain_slowly(object) };
    };
    if record.try_retain_hot(object.address()) {
        return;
    }
    prefetch_for_update(&object.get().isa);
    if !outlook.expects_shared() || !object.domain().is_shared() {
        retain_slowly(object);
    } else if object.add_atomically().is_out_of_range() {
        spill::spill(object.counted());
    } else {
        hot::vote(object, record);
    }
}

/// Serves any case, and corrects the outlook.
#[cold]
#[inline(never)]
extern "C" fn retain_slowly(object: Shareable) {
    Retained { object, isa: Isa(object.add::<MAIN, ONE>()) }.settle();
    if let Some(record) = take_record() {
        let is_shared = object.domain().is_shared();
        record.expect_shared(is_shared);
        if is_shared {
            hot::vote(object, record);
        }
    }
}
