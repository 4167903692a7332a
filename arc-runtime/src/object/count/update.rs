//! The three ways to update a header or a weak entry: plainly if it is confined, in a section if this
//! thread owns its domain, and else atomically. They differ in cost and never in meaning.
//!
//! Each is a type, so a series of updates is written once and finds out only once which it has.

use std::sync::atomic::Ordering::{Relaxed, Release};

use super::access::{CountedAs, Stamped};
use super::bias::record::{OwnRecord, Section};

/// The right to make several updates in a row. It may be a section, so its holder keeps the rules
/// of one, does not panic, and calls [`Self::end`].
pub(in crate::object) trait Access: Sized {
    /// May other threads update the words meanwhile?
    const IS_SHARED: bool = false;

    /// Adds with wrapping, and gives the new value. A subtraction has release ordering.
    fn add<const WHICH: bool, const DELTA: usize>(&self) -> usize;

    /// Applies `change` unless it declines, and gives the old value either way.
    fn update<const WHICH: bool>(
        &self,
        change: impl Fn(usize) -> Option<usize>,
    ) -> Result<usize, usize>;

    #[inline(always)]
    fn end(self) {}
}

/// Evaluates the body with the [`Access`] that this thread has to a [`CountedAs`], in a function that
/// is generic over `IS_ATOMIC`. The atomic way is a call, so the other two save no registers.
macro_rules! with_access {
    ($target:expr, |$access:ident| $body:expr) => {
        if !IS_ATOMIC {
            let $access = $target.plainly();
            $body
        } else if let Some($access) = $target.as_owner() {
            $body
        } else {
            std::hint::cold_path();
            $crate::platform::flat::apart(
                #[inline(always)]
                move || {
                    let $access = $target.atomically();
                    $body
                },
            )
        }
    };
}

pub(in crate::object) use with_access;

pub(in crate::object) struct Plainly<'a, T>(&'a T);
#[must_use]
pub(in crate::object) struct AsOwner<'a, T>(&'a T, Section);
pub(in crate::object) struct Atomically<'a, T>(&'a T);

impl<'a, T: Stamped, const IS_ATOMIC: bool> CountedAs<'a, IS_ATOMIC, T> {
    #[inline(always)]
    pub(in crate::object) fn plainly(self) -> Plainly<'a, T> {
        assert!(!IS_ATOMIC);
        Plainly(self.get())
    }

    /// `None` unless this thread owns the domain.
    #[inline(always)]
    pub(in crate::object) fn as_owner(self) -> Option<AsOwner<'a, T>> {
        let Some(record) = OwnRecord::current() else { return None };
        let Some(section) = record.enter(self.domain()) else { return None };
        Some(AsOwner(self.get(), section))
    }

    /// The domain is shared from now on, which may take a wait for its owner.
    #[inline(always)]
    pub(in crate::object) fn atomically(self) -> Atomically<'a, T> {
        self.domain().share();
        Atomically(self.get())
    }
}

impl<T: Stamped> Access for Plainly<'_, T> {
    #[inline(always)]
    fn add<const WHICH: bool, const DELTA: usize>(&self) -> usize {
        // SAFETY: the target is confined, so no other thread reaches the word (I3).
        unsafe { self.0.word::<WHICH>().add_plain::<DELTA>() }
    }

    #[inline(always)]
    fn update<const WHICH: bool>(
        &self,
        change: impl Fn(usize) -> Option<usize>,
    ) -> Result<usize, usize> {
        let word = self.0.word::<WHICH>();
        // SAFETY: the target is confined, so no other thread reaches the word (I3).
        unsafe {
            let old = word.get_plain();
            let Some(new) = change(old) else { return Err(old) };
            word.set_plain(new);
            Ok(old)
        }
    }
}

impl<T: Stamped> Access for AsOwner<'_, T> {
    #[inline(always)]
    fn add<const WHICH: bool, const DELTA: usize>(&self) -> usize {
        self.1.add::<DELTA>(self.0.word::<WHICH>())
    }

    #[inline(always)]
    fn update<const WHICH: bool>(
        &self,
        change: impl Fn(usize) -> Option<usize>,
    ) -> Result<usize, usize> {
        let word = self.0.word::<WHICH>();
        let old = word.peek();
        let Some(new) = change(old) else { return Err(old) };
        self.1.store(word, new);
        Ok(old)
    }

    #[inline(always)]
    fn end(self) {
        self.1.end();
    }
}

impl<T: Stamped> Access for Atomically<'_, T> {
    const IS_SHARED: bool = true;

    #[inline(always)]
    fn add<const WHICH: bool, const DELTA: usize>(&self) -> usize {
        let order = const { if DELTA.cast_signed() < 0 { Release } else { Relaxed } };
        self.0.word::<WHICH>().fetch_add(DELTA, order).wrapping_add(DELTA)
    }

    #[inline(always)]
    fn update<const WHICH: bool>(
        &self,
        change: impl Fn(usize) -> Option<usize>,
    ) -> Result<usize, usize> {
        self.0.word::<WHICH>().update(change)
    }
}
