//! The right to update an object's words, and the three ways to do it: plainly if it is confined,
//! in a section if this thread owns its domain, and else atomically. They differ in cost and never
//! in meaning.

use std::marker::PhantomData;
use std::sync::atomic::Ordering;

use super::bias::domain::Domain;
use super::bias::record::{OwnRecord, Section};
use crate::object::header::{Counting, Header};
use crate::platform::sync::Word;

/// Two words of one domain: a header or a weak entry.
pub(crate) trait Stamped {
    fn main_word(&self) -> &Word;
    /// The one whose low bits name the domain. They never change.
    fn stamped_word(&self) -> &Word;
}

impl Stamped for Header {
    #[inline(always)]
    fn main_word(&self) -> &Word {
        &self.isa
    }

    #[inline(always)]
    fn stamped_word(&self) -> &Word {
        &self.extension
    }
}

/// One of the two words.
#[derive(Clone, Copy)]
pub(in crate::object) enum Which {
    Main,
    Stamped,
}

/// A header or a weak entry that is in use for `'a`, on a thread that may count it.
#[repr(C)]
pub(crate) struct Counted<'a, T = Header> {
    target: &'a T,
    counting: Counting,
    on_this_thread: PhantomData<*const ()>,
}

/// A [`Counted`] that is known to be confined, so that nothing has to ask again.
#[repr(transparent)]
pub(in crate::object) struct Plain<'a, T = Header>(&'a T, PhantomData<*const ()>);

/// A [`Counted`] that is known to be atomic, in one register.
#[repr(transparent)]
pub(crate) struct Shareable<'a, T = Header>(&'a T);

/// A [`Counted`] object whose header has yet to say how, in one register.
///
/// Counting one is a call, which keeps the code small wherever a `dyn` handle is used. The call
/// passes an atomic object on to another, so that a confined one saves no registers.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(in crate::object) struct Unknown<'a>(&'a Header, PhantomData<*const ()>);

impl<'a> Unknown<'a> {
    /// # Safety
    /// Something holds a reference to the object for `'a`, and a confined one is this thread's.
    #[inline(always)]
    pub(in crate::object) unsafe fn new(object: &'a Header) -> Self {
        Self(object, PhantomData)
    }

    #[inline(always)]
    pub(in crate::object) fn counted(self) -> Counted<'a> {
        Counted { target: self.0, counting: self.0.counting(), on_this_thread: PhantomData }
    }
}

/// How a [`Counted`] is counted, with the proof.
pub(in crate::object) enum Way<'a, T = Header> {
    Confined(Plain<'a, T>),
    Atomic(Shareable<'a, T>),
}

impl<'a, T: Stamped> Shareable<'a, T> {
    /// # Safety
    /// The target is atomic. Something holds a reference to it for `'a`, or this thread has made
    /// the last release.
    #[inline(always)]
    pub(in crate::object) unsafe fn new(target: &'a T) -> Self {
        Self(target)
    }

    #[inline(always)]
    pub(in crate::object) fn get(self) -> &'a T {
        self.0
    }

    #[inline(always)]
    pub(in crate::object) fn counted(self) -> Counted<'a, T> {
        Counted { target: self.0, counting: Counting::Atomic, on_this_thread: PhantomData }
    }

    #[inline(always)]
    pub(in crate::object) fn domain(self) -> Domain {
        Domain::stamped_on(self.0.stamped_word())
    }
}

impl<'a, T: Stamped> Plain<'a, T> {
    /// # Safety
    /// The target is confined and this thread's. Something holds a reference to it for `'a`, or
    /// this thread has made the last release.
    #[inline(always)]
    pub(in crate::object) unsafe fn new(target: &'a T) -> Self {
        Self(target, PhantomData)
    }

    #[inline(always)]
    pub(in crate::object) fn get(self) -> &'a T {
        self.0
    }

    #[inline(always)]
    pub(in crate::object) fn counted(self) -> Counted<'a, T> {
        Counted { target: self.0, counting: Counting::Confined, on_this_thread: PhantomData }
    }

    #[inline(always)]
    pub(in crate::object) fn main(self) -> usize {
        // SAFETY: `new` was promised that no other thread reaches the word (I3).
        unsafe { self.0.main_word().get_plain() }
    }

    /// Adds with wrapping, and gives the new value.
    #[inline(always)]
    pub(in crate::object) fn add_to_main(self, delta: usize) -> usize {
        // SAFETY: `new` was promised that no other thread reaches the word (I3).
        unsafe { self.0.main_word().add_plain(delta) }
    }

    /// Adds with wrapping, and gives the new value.
    #[inline(always)]
    pub(in crate::object) fn add_to_stamped(self, delta: usize) -> usize {
        // SAFETY: `new` was promised that no other thread reaches the word (I3).
        unsafe { self.0.stamped_word().add_plain(delta) }
    }
}

macro_rules! copy_whatever_the_target {
    ($($reference:ident),*) => {$(
        impl<T> Clone for $reference<'_, T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $reference<'_, T> {}
    )*};
}

copy_whatever_the_target!(Counted, Plain, Shareable);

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
            Counting::Confined => Way::Confined(Plain(self.target, PhantomData)),
            Counting::Atomic => Way::Atomic(Shareable(self.target)),
        }
    }

    #[inline(always)]
    pub(crate) fn domain(self) -> Domain {
        Domain::stamped_on(self.target.stamped_word())
    }

    /// Its domain, if an update would have to wait for another thread. Code that updates under a
    /// lock shares that domain first, outside the lock.
    #[inline]
    pub(crate) fn domain_to_wait_for(self) -> Option<Domain> {
        Some(self.domain()).filter(|domain| domain.is_anothers())
    }

    #[inline(always)]
    fn word(self, which: Which) -> &'a Word {
        match which {
            Which::Main => self.target.main_word(),
            Which::Stamped => self.target.stamped_word(),
        }
    }

    #[inline(always)]
    pub(in crate::object) fn load(self, which: Which, order: Ordering) -> usize {
        match self.counting {
            // SAFETY: `new` was promised that no other thread reaches the word (I3).
            Counting::Confined => unsafe { self.word(which).get_plain() },
            Counting::Atomic => self.word(which).load(order),
        }
    }

    /// Gets the right to update it, which may take a wait for the domain's owner.
    #[inline(always)]
    pub(in crate::object) fn access(self) -> Access<'a, T> {
        let right = match self.counting {
            Counting::Confined => Right::Plain,
            Counting::Atomic => enter_or_share(self.domain()),
        };
        Access { target: self, right }
    }

    /// Adds with wrapping, and gives the new value.
    #[inline(always)]
    pub(in crate::object) fn add(self, which: Which, delta: usize, order: Ordering) -> usize {
        let access = self.access();
        let new = access.add(which, delta, order);
        access.end();
        new
    }

    /// Applies `change` unless it declines, and gives the old value either way.
    #[inline(always)]
    pub(in crate::object) fn update(
        self,
        which: Which,
        change: impl Fn(usize) -> Option<usize>,
    ) -> Result<usize, usize> {
        let access = self.access();
        let old = access.update(which, change);
        access.end();
        old
    }
}

/// The right to make several updates in a row. It may be a section, so its holder keeps the rules
/// of one, does not panic, and calls [`Self::end`].
#[must_use]
pub(in crate::object) struct Access<'a, T> {
    target: Counted<'a, T>,
    right: Right,
}

enum Right {
    Plain,
    Owner(Section),
    Shared,
}

impl<T: Stamped> Access<'_, T> {
    /// Adds with wrapping, and gives the new value.
    #[inline(always)]
    pub(in crate::object) fn add(&self, which: Which, delta: usize, order: Ordering) -> usize {
        let word = self.target.word(which);
        match &self.right {
            // SAFETY: `Counted::new` was promised that no other thread reaches the word (I3).
            Right::Plain => unsafe { word.add_plain(delta) },
            Right::Owner(section) => {
                let new = word.peek().wrapping_add(delta);
                section.store(word, new);
                new
            }
            Right::Shared => word.fetch_add(delta, order).wrapping_add(delta),
        }
    }

    /// Applies `change` unless it declines, and gives the old value either way.
    #[inline(always)]
    pub(in crate::object) fn update(
        &self,
        which: Which,
        change: impl Fn(usize) -> Option<usize>,
    ) -> Result<usize, usize> {
        let word = self.target.word(which);
        let old = match &self.right {
            Right::Plain => self.target.load(which, Ordering::Relaxed),
            Right::Owner(_) => word.peek(),
            Right::Shared => return word.update(change),
        };
        let Some(new) = change(old) else { return Err(old) };
        match &self.right {
            Right::Owner(section) => section.store(word, new),
            // SAFETY: what is left is a confined word, which no other thread reaches (I3).
            _ => unsafe { word.set_plain(new) },
        }
        Ok(old)
    }

    #[inline(always)]
    pub(in crate::object) fn end(self) {
        if let Right::Owner(section) = self.right {
            section.end();
        }
    }
}

/// Gives a section if this thread owns the domain. Otherwise the domain is shared from now on.
#[inline(always)]
fn enter_or_share(domain: Domain) -> Right {
    if let Some(record) = OwnRecord::current()
        && let Some(section) = record.enter(domain)
    {
        return Right::Owner(section);
    }
    domain.share();
    Right::Shared
}
