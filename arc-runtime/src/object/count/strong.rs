//! Retain and release.
//!
//! Each has a few instructions that are inlined, for a confined object or for the owner of an
//! atomic one, and one call for everything else. After its subtraction a releaser does not touch
//! the object, unless it was the last (I5).

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::access::{Counted, Plain, Which};
use super::bias::record::{Outlook, OwnRecord, Section, WideSection};
use super::bias::registry::{are_all_counts_plain, take_record};
use super::{hot, spill};
use crate::object::descriptor::Descriptor;
use crate::object::header::{self, Counting, Header, RestOfClass};
use crate::object::isa::{HOT, Isa, ONE, REFILL_AT, SPILLED};
use crate::platform::os::barrier;
use crate::platform::report::fatal;
use crate::platform::sync::prefetch_for_update;

const MINUS_ONE: usize = ONE.wrapping_neg();

/// A retain that has been counted, and may have left the inline count too high.
#[must_use]
pub(crate) struct Retained<'a> {
    object: Counted<'a>,
    isa: Isa,
}

impl<'a> Retained<'a> {
    #[inline(always)]
    pub(crate) fn header(&self) -> &'a Header {
        self.object.get()
    }

    /// Spills if need be. That takes a lock, so it comes after any section.
    #[inline(always)]
    pub(crate) fn settle(self) -> Counted<'a> {
        if self.isa.is_out_of_range() {
            spill::spill(self.object);
        }
        self.object
    }
}

/// How far the inlined part of a release got.
#[must_use]
pub(in crate::object) enum Attempt<Rest> {
    Done,
    /// Call the matching `finish_` function with this.
    Unfinished(Rest),
}

#[derive(Clone, Copy)]
#[must_use]
pub(in crate::object) enum Released {
    /// Others hold the object, and may have freed it by now.
    Survives,
    /// The caller must tear the object down, before it runs any other code.
    WasLast,
}

impl Plain<'_> {
    #[inline(always)]
    pub(in crate::object) fn retain(self) {
        if Isa(self.add_to_main(ONE)).is_out_of_range() {
            spill::spill(self.counted());
        }
    }

    /// It is unfinished if it has subtracted the last inline reference.
    ///
    /// # Safety
    /// The caller gives up a reference that it owns, and does as the result says.
    #[inline(always)]
    pub(in crate::object) unsafe fn start_release(self) -> Attempt<()> {
        if Isa(self.add_to_main(MINUS_ONE)).is_out_of_range() {
            Attempt::Unfinished(())
        } else {
            Attempt::Done
        }
    }

    /// # Safety
    /// `start_release` has just been left unfinished.
    #[inline(always)]
    pub(in crate::object) unsafe fn finish_release(self) -> Released {
        if !Isa(self.main()).has(SPILLED) {
            return Released::WasLast;
        }
        self.get().class().maker.require_this_copy();
        // SAFETY: the spilled references keep the object alive (I2), and it is this thread's (I3).
        unsafe { spill::refill(self.get().address(), Counting::Confined) };
        Released::Survives
    }
}

impl<'a> Counted<'a> {
    #[inline(always)]
    pub(in crate::object) fn isa(self) -> Isa {
        Isa(self.load(Which::Main, Relaxed))
    }

    #[inline(always)]
    pub(crate) fn retain(self) {
        match self.plain() {
            Some(object) => object.retain(),
            None => self.retain_atomic(),
        }
    }

    /// For an object that the caller has found to be atomic.
    #[inline]
    pub(in crate::object) fn retain_atomic(self) {
        if !barrier::MAY_EXIST {
            return AtomicHeader(self.get()).retain_plainly();
        }
        let outlook = Outlook::now();
        if let Some(record) = outlook.record_if_expecting_own()
            && let Some(section) = record.enter(self.domain())
        {
            // SAFETY: the section was entered for this object's domain (I4).
            let retained = unsafe { self.retain_in(&section) };
            section.end();
            retained.settle();
            return;
        }
        retain_unowned(AtomicHeader(self.get()), outlook);
    }

    /// # Safety
    /// The section is of the object's domain.
    #[inline(always)]
    pub(in crate::object) unsafe fn retain_in(self, section: &Section) -> Retained<'a> {
        let isa = self.get().snapshot().retained();
        section.store(&self.get().isa, isa.0);
        Retained { object: self, isa }
    }

    /// Retains, if the section covers the object. It never covers a confined one.
    #[inline(always)]
    pub(crate) fn retain_within(self, section: &WideSection) -> Option<Retained<'a>> {
        match section.of(self.domain()) {
            // SAFETY: `of` has found that the section covers this object's domain (I4).
            Some(section) => Some(unsafe { self.retain_in(section) }),
            None => None,
        }
    }

    /// Retains an object of a shared domain, unless its count has reached zero.
    #[inline(always)]
    pub(in crate::object) fn try_retain_shared(self) -> Option<Retained<'a>> {
        let unless_dead = |isa| (Isa(isa).inline_count() != 0).then(|| Isa(isa).retained().0);
        let before = self.get().isa.update(unless_dead).ok()?;
        Some(Retained { object: self, isa: Isa(before).retained() })
    }

    /// It is unfinished if it has changed nothing.
    ///
    /// # Safety
    /// The object is atomic. The caller gives up a reference that it owns, and does as the result
    /// says.
    #[inline(always)]
    pub(in crate::object) unsafe fn start_atomic_release(self) -> Attempt<Outlook> {
        let outlook = Outlook::now();
        let Some(record) = outlook.record_if_expecting_own() else {
            return Attempt::Unfinished(outlook);
        };
        // If the domain turns out to be ours, no other thread has written the word meanwhile.
        let isa = self.get().snapshot().released();
        if !isa.needs_attention()
            && let Some(section) = record.enter(self.domain())
        {
            section.store(&self.get().isa, isa.0);
            section.end();
            return Attempt::Done;
        }
        Attempt::Unfinished(outlook)
    }

    /// # Safety
    /// `start_atomic_release` has just been left unfinished, with this outlook.
    #[inline(always)]
    pub(in crate::object) unsafe fn finish_atomic_release(self, outlook: Outlook) -> Released {
        let header = self.get();
        // The header has been read already then, and is the cheapest thing to ask.
        if let Some(record) = outlook.record_if_expecting_own() {
            if Isa(header.isa.load(Acquire)).is_unique() {
                return Released::WasLast;
            }
            if let Some(section) = record.enter(self.domain()) {
                let isa = header.snapshot();
                if isa.inline_count_is_one() && !isa.has(SPILLED) {
                    section.store(&header.isa, isa.released().0);
                    section.end();
                    return Released::WasLast;
                }
            }
        }
        // SAFETY: the reference is still the caller's, since nothing above has taken it (I2).
        unsafe {
            match outlook.record() {
                Some(record) if record.try_release_hot(header.address()) => Released::Survives,
                None if are_all_counts_plain() => {
                    if is_sole_holder(header) {
                        return Released::WasLast;
                    }
                    let rest_of_class = header.rest_of_class;
                    let before = Isa(header.isa.fetch_add(MINUS_ONE, Release));
                    after_subtraction(header, rest_of_class, before)
                }
                _ => release_from_header(AtomicHeader(header), outlook),
            }
        }
    }

    /// # Safety
    /// The caller gives up a reference that it owns, and does as the result says.
    #[inline(always)]
    pub(in crate::object) unsafe fn release(self) -> Released {
        // SAFETY: the reference is the caller's (I2), and each step is the one asked for.
        unsafe {
            match self.plain() {
                Some(object) => match object.start_release() {
                    Attempt::Done => Released::Survives,
                    Attempt::Unfinished(()) => object.finish_release(),
                },
                None => match self.start_atomic_release() {
                    Attempt::Done => Released::Survives,
                    Attempt::Unfinished(outlook) => self.finish_atomic_release(outlook),
                },
            }
        }
    }

    pub(crate) fn retain_count(self) -> usize {
        hot::whole_count(self.get())
    }

    pub(crate) fn spilled_count(self) -> usize {
        spill::inline_and_spilled(self.get()).1
    }
}

/// A [`Counted`] that is atomic, in one register.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct AtomicHeader<'a>(&'a Header);

impl<'a> AtomicHeader<'a> {
    #[inline(always)]
    fn counted(self) -> Counted<'a> {
        // SAFETY: each is made from a `Counted` that is atomic, for no longer than it lasts (I2).
        unsafe { Counted::new(self.0, Counting::Atomic) }
    }

    #[inline(always)]
    fn is_shared_as_expected(self, outlook: Outlook) -> bool {
        matches!(outlook.record_if_expecting_own(), None) && self.counted().domain().is_shared()
    }

    /// For an object whose domain is shared.
    #[inline(always)]
    fn retain_plainly(self) {
        let isa = Isa(self.0.isa.fetch_add(ONE, Relaxed)).retained();
        Retained { object: self.counted(), isa }.settle();
    }
}

/// It cannot unwind, which spares each retain a landing pad.
#[inline(never)]
extern "C" fn retain_unowned(object: AtomicHeader, outlook: Outlook) {
    match outlook.record() {
        Some(record) if record.try_retain_hot(object.0.address()) => {}
        None if are_all_counts_plain() => object.retain_plainly(),
        _ => retain_on_header(object, outlook),
    }
}

#[inline(never)]
extern "C" fn retain_on_header(object: AtomicHeader, outlook: Outlook) {
    #[cold]
    #[inline(never)]
    extern "C" fn retain_unexpected(object: AtomicHeader) {
        let object = object.counted();
        Retained { object, isa: Isa(object.add(Which::Main, ONE, Relaxed)) }.settle();
        if let Some(record) = OwnRecord::current().or_else(take_record) {
            record.expect_shared(object.domain().is_shared());
            if object.domain().is_shared() {
                hot::vote(object, record);
            }
        }
    }
    prefetch_for_update(&object.0.isa);
    let (Some(record), true) = (outlook.record(), object.is_shared_as_expected(outlook)) else {
        return retain_unexpected(object);
    };
    object.retain_plainly();
    hot::vote(object.counted(), record);
}

/// # Safety
/// The caller gives up a reference that it owns, and does as the result says.
#[inline(never)]
unsafe fn release_from_header(object: AtomicHeader, outlook: Outlook) -> Released {
    /// The object may become hot at any moment, so the test and the subtraction are one step.
    #[inline(always)]
    fn unless_last_of_hot(isa: usize) -> Option<usize> {
        let isa = Isa(isa);
        if isa.has(HOT) && isa.inline_count_is_one() { None } else { Some(isa.released().0) }
    }
    /// Gives the word from before the subtraction.
    #[cold]
    #[inline(never)]
    fn subtract_unexpected(object: AtomicHeader) -> usize {
        let object = object.counted();
        if let Some(record) = OwnRecord::current() {
            record.expect_shared(object.domain().is_shared());
        }
        loop {
            match object.update(Which::Main, unless_last_of_hot) {
                Ok(before) => return before,
                Err(_) => hot::cool(object),
            }
        }
    }
    let header = object.0;
    if is_sole_holder(header) {
        return Released::WasLast;
    }
    let rest_of_class = header.rest_of_class;
    let before = if object.is_shared_as_expected(outlook)
        && let Ok(before) = header.isa.update(unless_last_of_hot)
    {
        before
    } else {
        subtract_unexpected(object)
    };
    // SAFETY: that was the subtraction of the caller's reference (I2).
    unsafe { after_subtraction(header, rest_of_class, Isa(before)) }
}

/// If so, the caller's release is the last, and needs no update. If not, the line is ready for one.
#[inline(always)]
fn is_sole_holder(header: &Header) -> bool {
    prefetch_for_update(&header.isa);
    Isa(header.isa.load(Acquire)).is_unique()
}

/// # Safety
/// The caller has just subtracted a reference from this atomic header, which then had these parts.
#[inline(always)]
unsafe fn after_subtraction(header: *const Header, rest: RestOfClass, before: Isa) -> Released {
    #[cold]
    #[inline(never)]
    extern "C" fn keep_filled(address: usize, class: &Descriptor, before: Isa) {
        if before.inline_count_is_one() {
            fatal("too many threads released one object at the same instant");
        } else if before.released().inline_count() <= REFILL_AT {
            class.maker.require_this_copy();
            // SAFETY: an atomic refill asks for nothing (I5).
            unsafe { spill::refill(address, Counting::Atomic) }
        }
    }
    // SAFETY: the parts are of one header (I7), and only the last releaser touches it (I5).
    unsafe {
        if before.has(SPILLED) {
            keep_filled(header.addr(), header::class_in(before, rest), before);
        } else if before.inline_count_is_one() {
            // A load rather than a fence, which ThreadSanitizer does not understand.
            (*header).isa.load(Acquire);
            return Released::WasLast;
        }
    }
    Released::Survives
}
