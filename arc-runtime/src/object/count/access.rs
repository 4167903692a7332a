//! The right to count an object or a weak entry, as types that say how it is counted.
//!
//! Making one promises that the target is in use, on a thread that may count it (I2, I3).

use std::marker::PhantomData;
use std::mem::transmute;
use std::sync::atomic::Ordering;

use super::bias::domain::Domain;
use super::update::{Access, with_access};
use crate::object::header::{Counting, Header};
use crate::object::isa::Isa;
use crate::platform::sync::Word;

/// Two words of one domain: a header or a weak entry.
pub(crate) trait Stamped {
    /// [`MAIN`] or [`STAMPED`].
    fn word<const WHICH: bool>(&self) -> &Word;
}

pub(in crate::object) const MAIN: bool = true;
/// The word whose low bits name the domain. They never change.
pub(in crate::object) const STAMPED: bool = false;

impl Stamped for Header {
    #[inline(always)]
    fn word<const WHICH: bool>(&self) -> &Word {
        if WHICH { &self.isa } else { &self.extension }
    }
}

/// A header or a weak entry that is in use for `'a`, on a thread that may count it.
#[repr(C)]
pub(crate) struct Counted<'a, T = Header> {
    target: &'a T,
    counting: Counting,
    on_this_thread: PhantomData<*const ()>,
}

/// A [`Counted`] whose type says how, so that nothing has to ask again.
#[repr(transparent)]
pub(crate) struct CountedAs<'a, const IS_ATOMIC: bool, T = Header>(&'a T, PhantomData<*const ()>);

pub(crate) type Plain<'a, T = Header> = CountedAs<'a, false, T>;
pub(crate) type Shareable<'a, T = Header> = CountedAs<'a, true, T>;

/// A [`Counted`] object whose header has yet to say how, in one register.
///
/// Counting one is a call unless it is confined, which keeps the code small wherever a `dyn` handle
/// is used.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(in crate::object) struct Untold<'a>(&'a Header, PhantomData<*const ()>);

pub(in crate::object) enum Way<'a, T = Header> {
    Confined(Plain<'a, T>),
    Atomic(Shareable<'a, T>),
}

/// Evaluates the body with a [`Counted`] as whichever [`CountedAs`] it is.
macro_rules! either_way {
    ($counted:expr, |$known:ident| $body:expr) => {
        match $counted.way() {
            $crate::object::count::access::Way::Confined($known) => $body,
            $crate::object::count::access::Way::Atomic($known) => $body,
        }
    };
}

pub(in crate::object) use either_way;

impl<T> Clone for Counted<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Counted<'_, T> {}

impl<T, const IS_ATOMIC: bool> Clone for CountedAs<'_, IS_ATOMIC, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const IS_ATOMIC: bool> Copy for CountedAs<'_, IS_ATOMIC, T> {}

impl<'a> Untold<'a> {
    /// # Safety
    /// The address is a heap object's. Something holds a reference to it for `'a`, and a confined
    /// one is this thread's.
    #[inline(always)]
    pub(in crate::object) unsafe fn at(address: usize) -> Self {
        // SAFETY: the object is allocated for `'a` (I2).
        Self(unsafe { Header::at(address) }, PhantomData)
    }

    #[inline(always)]
    pub(in crate::object) fn counted(self) -> Counted<'a> {
        Counted { target: self.0, counting: self.0.counting(), on_this_thread: PhantomData }
    }

    /// Adds to the count with wrapping, if the object is confined and that leaves it in range.
    #[inline(always)]
    pub(super) fn try_add_plainly<const DELTA: usize>(self) -> bool {
        let isa = Isa(self.0.isa.peek().wrapping_add(DELTA));
        if !isa.is_plain_and_in_range() {
            return false;
        }
        // SAFETY: it is confined, and so `at` was promised that no other thread reaches it (I3).
        unsafe { self.0.isa.set_plain(isa.0) };
        true
    }

    #[inline(always)]
    pub(in crate::object) fn way(self) -> Way<'a> {
        match self.0.counting() {
            Counting::Confined => Way::Confined(CountedAs(self.0, PhantomData)),
            Counting::Atomic => Way::Atomic(CountedAs(self.0, PhantomData)),
        }
    }
}

impl<'a, T: Stamped> Counted<'a, T> {
    /// # Safety
    /// Something holds a reference to the target for `'a`, or this thread has made the last
    /// release. `counting` is the target's own, and a confined target is this thread's.
    #[inline(always)]
    pub(crate) unsafe fn new(target: &'a T, counting: Counting) -> Self {
        Self { target, counting, on_this_thread: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn get(self) -> &'a T {
        self.target
    }

    #[inline(always)]
    pub(crate) fn counting(self) -> Counting {
        self.counting
    }

    #[inline(always)]
    pub(in crate::object) fn way(self) -> Way<'a, T> {
        match self.counting {
            Counting::Confined => Way::Confined(CountedAs(self.target, PhantomData)),
            Counting::Atomic => Way::Atomic(CountedAs(self.target, PhantomData)),
        }
    }

    /// Its domain, if an update would have to wait for another thread. Code that updates under a
    /// lock shares that domain first, outside the lock.
    #[inline]
    pub(crate) fn domain_to_wait_for(self) -> Option<Domain> {
        Some(either_way!(self, |target| target.domain())).filter(|domain| domain.is_anothers())
    }

    /// Reads the main word.
    #[inline(always)]
    pub(in crate::object) fn load(self, order: Ordering) -> usize {
        either_way!(self, |target| target.load::<MAIN>(order))
    }

    /// Applies `change` to the main word unless it declines, and gives the old value either way.
    #[inline]
    pub(in crate::object) fn update(
        self,
        change: impl Fn(usize) -> Option<usize>,
    ) -> Result<usize, usize> {
        either_way!(self, |target| target.update(change))
    }
}

impl<'a, T: Stamped, const IS_ATOMIC: bool> CountedAs<'a, IS_ATOMIC, T> {
    const COUNTING: Counting = if IS_ATOMIC { Counting::Atomic } else { Counting::Confined };

    /// # Safety
    /// The pointer is to a `T` that is counted this way, and if confined is this thread's. Something
    /// holds a reference to it for `'a`, or this thread has made the last release.
    #[inline(always)]
    pub(crate) unsafe fn new(target: *const T) -> Self {
        // SAFETY: the type is transparently a reference, which the caller vouches for (I2).
        unsafe { transmute::<*const T, Self>(target) }
    }

    #[inline(always)]
    pub(in crate::object) fn get(self) -> &'a T {
        self.0
    }

    #[inline(always)]
    pub(in crate::object) fn address(self) -> usize {
        &raw const *self.0 as usize
    }

    #[inline(always)]
    pub(in crate::object) fn counted(self) -> Counted<'a, T> {
        Counted { target: self.0, counting: Self::COUNTING, on_this_thread: PhantomData }
    }

    #[inline(always)]
    pub(in crate::object) fn domain(self) -> Domain {
        if IS_ATOMIC { Domain::stamped_on(self.0.word::<STAMPED>()) } else { Domain::NONE }
    }

    #[inline(always)]
    pub(in crate::object) fn load<const WHICH: bool>(self, order: Ordering) -> usize {
        if IS_ATOMIC {
            self.0.word::<WHICH>().load(order)
        } else {
            // SAFETY: `new` was promised that no other thread reaches the word (I3).
            unsafe { self.0.word::<WHICH>().get_plain() }
        }
    }

    /// Adds with wrapping, and gives the new value.
    #[inline(always)]
    pub(in crate::object) fn add<const WHICH: bool, const DELTA: usize>(self) -> usize {
        with_access!(self, |access| {
            let new = access.add::<WHICH, DELTA>();
            access.end();
            new
        })
    }

    /// Applies `change` to the main word unless it declines, and gives the old value either way.
    #[inline(always)]
    pub(in crate::object) fn update(
        self,
        change: impl Fn(usize) -> Option<usize>,
    ) -> Result<usize, usize> {
        with_access!(self, |access| {
            let old = access.update::<MAIN>(change);
            access.end();
            old
        })
    }
}

impl Plain<'_> {
    /// Adds to the count with wrapping. It is `add` with no layers, for each retain and release.
    #[inline(always)]
    pub(super) fn add_to_count<const DELTA: usize>(self) -> Isa {
        // SAFETY: `new` was promised that no other thread reaches the word (I3).
        Isa(unsafe { self.0.isa.add_plain::<DELTA>() })
    }
}
