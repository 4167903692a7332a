//! Retain and release.
//!
//! Each has a few instructions that are inlined, for a confined object or for the owner of an
//! atomic one, and one call for everything else. After its subtraction a releaser does not touch
//! the object, unless it was the last (I5).

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::access::{Counted, Plain, Which};
use super::bias::record::{OwnRecord, Section, WideSection};
use super::bias::registry::are_all_counts_plain;
use super::{hot, spill};
use crate::object::header::{self, Counting, Header};
use crate::object::isa::{HOT, Isa, ONE, REFILL_AT, SPILLED};
use crate::platform::flat::FlatCell;
use crate::platform::report::fatal;
use crate::platform::sync::{per_thread, read_per_thread};

const MINUS_ONE: usize = ONE.wrapping_neg();

per_thread! {
    /// On plain atomics, the object that this thread last retained. Its next release is seldom the
    /// last, so that skips the look at the header, which under contention costs a second miss.
    static LAST_RETAINED: FlatCell<usize> = FlatCell::new(0);
}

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

    /// For a caller that knows the object to be atomic.
    #[inline]
    pub(in crate::object) fn retain_atomic(self) {
        let record = OwnRecord::current();
        if let Some(record) = record
            && let Some(section) = record.enter(self.domain())
        {
            let retained = self.retain_in(&section);
            section.end();
            retained.settle();
            return;
        }
        retain_shared(self, record);
    }

    /// The section is of the object's domain.
    #[inline(always)]
    pub(in crate::object) fn retain_in(self, section: &Section) -> Retained<'a> {
        let isa = self.get().snapshot().retained();
        section.store(&self.get().isa, isa.0);
        Retained { object: self, isa }
    }

    /// Retains, if the section covers the object. It never covers a confined one.
    #[inline(always)]
    pub(crate) fn retain_within(self, section: &WideSection) -> Option<Retained<'a>> {
        match section.of(self.domain()) {
            Some(section) => Some(self.retain_in(section)),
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
    pub(in crate::object) unsafe fn start_atomic_release(self) -> Attempt<Option<OwnRecord>> {
        let Some(record) = OwnRecord::current() else { return Attempt::Unfinished(None) };
        // If the domain turns out to be ours, no other thread has written the word meanwhile.
        let isa = self.get().snapshot().released();
        if !isa.needs_attention()
            && let Some(section) = record.enter(self.domain())
        {
            section.store(&self.get().isa, isa.0);
            section.end();
            return Attempt::Done;
        }
        Attempt::Unfinished(Some(record))
    }

    /// # Safety
    /// `start_atomic_release` has just been left unfinished, with this record.
    #[inline(always)]
    pub(in crate::object) unsafe fn finish_atomic_release(
        self,
        record: Option<OwnRecord>,
    ) -> Released {
        let (header, address) = (self.get(), self.get().address());
        let is_plain = record.is_none() && are_all_counts_plain();
        if !(is_plain && read_per_thread!(LAST_RETAINED, 0) == address) {
            let isa = Isa(header.isa.load(Acquire));
            if isa.is_unique() {
                return Released::WasLast;
            }
            if isa.has(HOT)
                && let Some(record) = record
                && record.try_release_hot(address)
            {
                return Released::Survives;
            }
        }
        // SAFETY: the reference is still the caller's, since nothing above has taken it (I2).
        unsafe { subtract(self, is_plain) }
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
                    Attempt::Unfinished(record) => self.finish_atomic_release(record),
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

/// It cannot unwind, which spares each retain a landing pad.
#[inline(never)]
extern "C" fn retain_shared(object: Counted, record: Option<OwnRecord>) {
    let address = object.get().address();
    match record {
        Some(record) if record.try_retain_hot(address) => {}
        _ => retain_atomically(object, record),
    }
}

#[inline(never)]
extern "C" fn retain_atomically(object: Counted, record: Option<OwnRecord>) {
    let is_plain = record.is_none() && are_all_counts_plain();
    if is_plain {
        LAST_RETAINED.with(|last| last.set(object.get().address()));
    } else {
        object.domain().share();
    }
    let isa = Isa(object.get().isa.fetch_add(ONE, Relaxed)).retained();
    Retained { object, isa }.settle();
    if !is_plain {
        hot::vote(object, record);
    }
}

/// Takes a reference off an atomic header.
///
/// # Safety
/// The caller gives up a reference that it owns, and does as the result says.
#[inline(never)]
unsafe fn subtract(object: Counted, is_plain: bool) -> Released {
    let header = object.get();
    let (address, rest_of_class) = (header.address(), header.rest_of_class);
    let before = Isa(if is_plain {
        header.isa.fetch_add(MINUS_ONE, Release)
    } else {
        // The object may become hot at any moment, so the test and the subtraction are one step.
        let unless_last_of_hot = |isa| {
            let isa = Isa(isa);
            if isa.has(HOT) && isa.inline_count_is_one() { None } else { Some(isa.released().0) }
        };
        loop {
            match object.update(Which::Main, unless_last_of_hot) {
                Ok(before) => break before,
                Err(_) => hot::cool(object),
            }
        }
    });
    if before.has(SPILLED) {
        if before.inline_count_is_one() {
            fatal("too many threads released one object at the same instant");
        } else if before.released().inline_count() <= REFILL_AT {
            // SAFETY: the word is from the header (I7), and an atomic refill asks for nothing.
            unsafe {
                header::class_in(before, rest_of_class).maker.require_this_copy();
                spill::refill(address, Counting::Atomic);
            }
        }
    } else if before.inline_count_is_one() {
        // A load rather than a fence, which ThreadSanitizer does not understand.
        header.isa.load(Acquire);
        return Released::WasLast;
    }
    Released::Survives
}
