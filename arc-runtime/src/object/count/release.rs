//! Release.
//!
//! A few instructions are inlined, for a confined object or for the owner of an atomic one. The rest
//! is one call. After its subtraction a releaser does not touch the object, unless it was the last
//! (I5).

use std::sync::atomic::Ordering::{Acquire, Release};

use super::access::{Counted, Plain, Shareable, Untold, Way, either_way};
use super::bias::record::{Outlook, OwnRecord};
use super::bias::registry::are_all_counts_plain;
use super::hot;
use super::spill::{self, Low};
use crate::object::descriptor::Descriptor;
use crate::object::events::{self, Kind};
use crate::object::header::{self, Header, RestOfClass};
use crate::object::isa::{HOT, Isa, ONE, REFILL_AT, SPILLED};
use crate::platform::report::fatal;
use crate::platform::sync::prefetch_for_update;

const MINUS_ONE: usize = ONE.wrapping_neg();

/// One reference that is being given up. Unlike an `OwnedObject`, it knows how it is counted.
#[must_use]
#[repr(transparent)]
pub(crate) struct Count<Object>(Object);

#[derive(Clone, Copy)]
#[must_use]
pub(in crate::object) enum Released {
    /// Others hold the object, and may have freed it by now.
    Survives,
    /// The caller must tear the object down, before it runs any other code.
    WasLast,
}

/// A confined object whose inline count this thread has just emptied.
#[must_use]
#[repr(transparent)]
struct Emptied<'a>(&'a Header);

/// An object whose inline count this thread has just emptied, and a word from its header.
#[must_use]
struct Last<'a>(&'a Header, Isa);

/// An atomic object that this thread has just subtracted its reference from, and so may have gone.
#[must_use]
struct Subtracted {
    header: *const Header,
    /// This and the next were read from the header until then.
    before: Isa,
    rest: RestOfClass,
}

/// What came of the usual ways to release an atomic object.
#[must_use]
enum Attempt<'a> {
    Survives,
    WasLast(Last<'a>),
    Unchanged(Count<Shareable<'a>>),
}

impl Last<'_> {
    #[inline(always)]
    fn deallocate(self) {
        let Self(header, isa) = self;
        // SAFETY: the count is empty (I2), and the function is that of the object's class (I7).
        unsafe { (header::class_in(isa, header.rest_of_class).deallocate)(header.allocation()) }
    }
}

impl<Object> Count<Object> {
    /// # Safety
    /// The caller gives up a reference that it owns, and uses no copy of `object` that rested on it.
    #[inline(always)]
    pub(crate) unsafe fn new(object: Object) -> Self {
        Self(object)
    }
}

impl Count<Counted<'_>> {
    /// Releases, and destroys the object if that was its last reference.
    #[inline(always)]
    pub(crate) fn give_up(self) {
        either_way!(self.0, |object| Count(object).give_up());
    }
}

impl Count<Untold<'_>> {
    /// Releases, and destroys the object if that was its last reference.
    #[inline(always)]
    pub(crate) fn give_up(self) {
        if events::ARE_WATCHED || !self.0.try_add_plainly::<MINUS_ONE>() {
            self.give_up_by_call();
        }
    }

    #[inline(never)]
    fn give_up_by_call(self) {
        match self.0.way() {
            Way::Confined(object) => Count(object).give_up(),
            Way::Atomic(object) => Count(object).give_up_here(),
        }
    }
}

impl Counted<'_> {
    /// # Safety
    /// The caller gives up a reference that it owns, and does as the result says.
    #[inline(always)]
    pub(in crate::object) unsafe fn release(self) -> Released {
        match self.way() {
            Way::Confined(object) if object.add_to_count::<MINUS_ONE>().is_out_of_range() => {
                object.refill_if_spilled()
            }
            Way::Confined(_) => Released::Survives,
            Way::Atomic(object) => Count(object).release(),
        }
    }
}

impl Count<Plain<'_>> {
    /// Releases, and destroys the object if that was its last reference.
    #[inline(always)]
    pub(crate) fn give_up(self) {
        /// In a debug build it would enlarge the frame of every drop.
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn finish(Emptied(header): Emptied) {
            Last(header, header.snapshot()).deallocate();
        }
        if events::ARE_WATCHED {
            events::object(Kind::Release, self.0.get());
        }
        if self.0.add_to_count::<MINUS_ONE>().is_out_of_range() {
            finish(Emptied(self.0.get()));
        }
    }
}

impl Plain<'_> {
    /// Says what came of a release that has emptied the inline count.
    #[inline(always)]
    pub(in crate::object) fn refill_if_spilled(self) -> Released {
        #[cold]
        #[inline(never)]
        fn refill(object: Plain) {
            object.get().class().maker.require_this_copy();
            spill::refill(Low::Confined(object));
        }
        if !self.get().snapshot().has(SPILLED) {
            return Released::WasLast;
        }
        refill(self);
        Released::Survives
    }
}

impl<'a> Count<Shareable<'a>> {
    /// Releases, and destroys the object if that was its last reference.
    #[inline]
    pub(crate) fn give_up(self) {
        #[inline(never)]
        fn finish(count: Count<Shareable>, outlook: Outlook) {
            count.finish(outlook);
        }
        if events::ARE_WATCHED {
            events::object(Kind::Release, self.0.get());
        }
        let outlook = Outlook::now();
        if !self.is_released_as_owner(outlook) {
            finish(self, outlook);
        }
    }

    #[inline(never)]
    pub(in crate::object) fn give_up_by_call(self) {
        self.give_up_here();
    }

    /// The same with no further call, for code that is itself out of line.
    #[inline(always)]
    fn give_up_here(self) {
        if events::ARE_WATCHED {
            events::object(Kind::Release, self.0.get());
        }
        let outlook = Outlook::now();
        if !self.is_released_as_owner(outlook) {
            self.finish(outlook);
        }
    }

    #[inline(always)]
    fn finish(self, outlook: Outlook) {
        #[inline(never)]
        fn slowly(count: Count<Shareable>) {
            if let Some(last) = count.subtract() {
                last.deallocate();
            }
        }
        match self.attempt(outlook) {
            Attempt::Survives => {}
            Attempt::WasLast(last) => last.deallocate(),
            Attempt::Unchanged(count) => slowly(count),
        }
    }

    #[inline]
    fn release(self) -> Released {
        let outlook = Outlook::now();
        if self.is_released_as_owner(outlook) {
            return Released::Survives;
        }
        match self.attempt(outlook) {
            Attempt::Survives => Released::Survives,
            Attempt::WasLast(_) => Released::WasLast,
            Attempt::Unchanged(count) => {
                count.subtract().map_or(Released::Survives, |_| Released::WasLast)
            }
        }
    }

    /// Subtracts the reference, if this thread owns the domain and there is nothing more to do.
    #[inline(always)]
    fn is_released_as_owner(&self, outlook: Outlook) -> bool {
        let Some(record) = outlook.record_if_expecting_own() else { return false };
        let isa = self.0.get().snapshot().released();
        !isa.needs_attention() && record.try_store(self.0.domain(), &self.0.get().isa, isa.0)
    }

    /// In a debug build its large frame is gone before the teardown that follows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn attempt(self, outlook: Outlook) -> Attempt<'a> {
        let (object, header) = (self.0, self.0.get());
        // The header has been read already then, and is the cheapest thing to ask.
        if let Some(record) = outlook.record_if_expecting_own() {
            let isa = Isa(header.isa.load(Acquire));
            if isa.is_unique() {
                return Attempt::WasLast(Last(header, isa));
            }
            std::hint::cold_path();
            if isa.inline_count_is_one()
                && !isa.has(SPILLED)
                && record.try_store(object.domain(), &header.isa, isa.released().0)
            {
                return Attempt::WasLast(Last(header, isa));
            }
        }
        let record = outlook.record();
        if let Some(record) = record
            && record.try_release_hot(header.address())
        {
            return Attempt::Survives;
        }
        prefetch_for_update(&header.isa);
        let isa = Isa(header.isa.load(Acquire));
        if isa.is_unique() {
            return Attempt::WasLast(Last(header, isa));
        }
        if let None = record
            && are_all_counts_plain()
        {
            let Some(last) = Subtracted::atomically(self).settle() else {
                return Attempt::Survives;
            };
            return Attempt::WasLast(last);
        }
        if outlook.expects_shared()
            && !isa.released().needs_attention()
            && object.domain().is_shared()
            && header.isa.compare_and_swap(isa.0, isa.released().0) == isa.0
        {
            return Attempt::Survives;
        }
        Attempt::Unchanged(self)
    }

    /// Serves any case that no slot does, and corrects the outlook.
    #[inline]
    fn subtract(self) -> Option<Last<'a>> {
        if let Some(record) = OwnRecord::current() {
            record.expect_shared(self.0.domain().is_shared());
        }
        Subtracted::in_any_way(self).settle()
    }
}

impl Subtracted {
    /// For a process in which nothing is biased or hot.
    #[inline(always)]
    fn atomically(Count(object): Count<Shareable>) -> Self {
        let (header, rest) = (&raw const *object.get(), object.get().rest_of_class);
        Self { header, rest, before: Isa(object.get().isa.fetch_add(MINUS_ONE, Release)) }
    }

    #[inline(always)]
    fn in_any_way(Count(object): Count<Shareable>) -> Self {
        /// The object may become hot at any moment, so the test and the subtraction are one step.
        #[inline(always)]
        fn unless_last_of_hot(isa: usize) -> Option<usize> {
            let isa = Isa(isa);
            if isa.has(HOT) && isa.inline_count_is_one() { None } else { Some(isa.released().0) }
        }
        let (header, rest) = (&raw const *object.get(), object.get().rest_of_class);
        loop {
            match object.update(unless_last_of_hot) {
                Ok(before) => return Self { header, rest, before: Isa(before) },
                Err(_) => hot::cool(object.counted()),
            }
        }
    }

    #[inline(always)]
    fn settle<'a>(self) -> Option<Last<'a>> {
        #[cold]
        #[inline(never)]
        extern "C" fn keep_filled(address: usize, class: &Descriptor, before: Isa) {
            if before.inline_count_is_one() {
                fatal("too many threads released one object at the same instant");
            } else if before.released().inline_count() <= REFILL_AT {
                class.maker.require_this_copy();
                spill::refill(Low::Atomic(address));
            }
        }
        let Self { header, before, rest } = self;
        // SAFETY: both constructors take the parts from one header (I7) as they subtract a count, and
        // only the last releaser touches it (I5).
        unsafe {
            if before.has(SPILLED) {
                keep_filled(header.addr(), header::class_in(before, rest), before);
            } else if before.inline_count_is_one() {
                // A load rather than a fence, which ThreadSanitizer does not understand.
                let isa = (*header).isa.load(Acquire);
                return Some(Last(&*header, Isa(isa)));
            }
        }
        None
    }
}
