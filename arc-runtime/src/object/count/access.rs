//! The three ways to update a word. They differ in cost and never in meaning.

use std::sync::atomic::Ordering::{self, Relaxed, Release};

use super::bias::{self, Section};
use crate::platform::sync::Word;

/// How an object is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// By one thread, with plain arithmetic.
    Confined,
    /// By any thread.
    Atomic,
}

impl Counting {
    /// # Safety
    /// A confined word is read on its own thread.
    #[inline(always)]
    pub(in crate::object) unsafe fn load(self, word: &Word, order: Ordering) -> usize {
        match self {
            // SAFETY: no other thread reaches the word (I3).
            Self::Confined => unsafe { word.get_plain() },
            Self::Atomic => word.load(order),
        }
    }
}

/// The right to update the words of one object or weak entry.
pub(in crate::object) enum Access {
    Confined,
    /// No other thread writes them until the section ends.
    Owned(Section),
    Shared,
}

impl Access {
    /// # Safety
    /// The result is used only on words whose domain is the one in `stamped`, and which really are
    /// confined to this thread if `counting` says so.
    #[inline(always)]
    pub(in crate::object) unsafe fn to(counting: Counting, stamped: &Word) -> Self {
        match counting {
            Counting::Confined => Self::Confined,
            // SAFETY: passed on from the caller (I4).
            Counting::Atomic => unsafe { Self::atomic(stamped, 0) },
        }
    }

    /// # Safety
    /// The result is used only on words whose domain is the one in `stamped`.
    #[inline(always)]
    pub(in crate::object) unsafe fn atomic(stamped: &Word, lock_bit: usize) -> Self {
        bias::enter(stamped, lock_bit).map_or(Self::Shared, Self::Owned)
    }

    /// Adds with wrapping, and returns the old value.
    #[inline(always)]
    pub(in crate::object) fn add(&self, word: &Word, delta: usize, order: Ordering) -> usize {
        match self {
            Self::Shared => word.fetch_add(delta, order),
            _ => self.update(word, |old| Some(old.wrapping_add(delta))).unwrap_or_else(|old| old),
        }
    }

    /// Applies `change` unless it declines, and returns the old value either way.
    #[inline(always)]
    pub(in crate::object) fn update(
        &self,
        word: &Word,
        change: impl Fn(usize) -> Option<usize>,
    ) -> Result<usize, usize> {
        match self {
            // SAFETY: `to` was promised that no other thread reaches the word (I3).
            Self::Confined => unsafe {
                let old = word.get_plain();
                word.set_plain(change(old).ok_or(old)?);
                Ok(old)
            },
            Self::Owned(_) => {
                let old = word.load(Relaxed);
                // Release, because a thread that finds itself sole holder frees without revoking.
                word.store(change(old).ok_or(old)?, Release);
                Ok(old)
            }
            Self::Shared => word.update(change),
        }
    }
}
