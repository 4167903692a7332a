//! Domains, and the state of each.
//!
//! A state moves one way: unused, owned, revoking, shared. Ids are never reused, since dead stamps
//! cannot be found and a reused id would bias them again (I4).

use std::sync::atomic::Ordering::{Acquire, Release};

use crate::platform::copies::refuse_another_copys_object;
use crate::platform::sync::{Word, global, limit, repeat};

/// A 32-bit word has no room for a stamp, so every object there is born shared.
const DOMAIN_BITS: u32 = if usize::BITS == 64 { 16 } else { 0 };
const STAMP_MASK: usize = (1 << DOMAIN_BITS) - 1;
pub(super) const DOMAINS: usize = limit(1 << DOMAIN_BITS, 4);

// Any other state is the address of the owner's record, perhaps with `REVOKING`.
const UNUSED: usize = 0;
const SHARED: usize = 2;
const REVOKING: usize = 1;

global! {
    static STATES: [Word; DOMAINS] = repeat![Word::new(UNUSED); DOMAINS];
}

#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub(crate) struct Domain(usize);

/// Where a domain stands. An owner is known by the address of its record.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Owned(usize),
    Revoking(usize),
    Shared,
}

impl Domain {
    pub(crate) const BITS: u32 = DOMAIN_BITS;
    /// Never has an owner.
    pub(crate) const NONE: Self = Self(0);

    /// Reads the stamp in the low bits of a word.
    #[inline(always)]
    pub(crate) fn of(word: usize) -> Self {
        Self(word & STAMP_MASK)
    }

    /// The same, from memory.
    #[inline(always)]
    pub(crate) fn stamped_on(word: &Word) -> Self {
        Self(if DOMAIN_BITS == 16 { word.peek_low_bits() } else { 0 })
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> usize {
        self.0
    }

    #[inline(always)]
    fn word(self) -> &'static Word {
        &STATES[self.0 & STAMP_MASK]
    }

    #[inline(always)]
    pub(super) fn is_owned_by(self, record: usize) -> bool {
        self.word().peek() == record
    }

    /// Has every plain update of it happened before now?
    #[inline(always)]
    pub(in crate::object::count) fn is_shared(self) -> bool {
        self.0 == 0 || self.word().load(Acquire) == SHARED
    }

    /// Of any but [`Self::NONE`].
    pub(super) fn state(self) -> State {
        match self.word().load(Acquire) {
            // Only the first copy of the runtime makes domains, so this is another one.
            UNUSED => refuse_another_copys_object(),
            SHARED => State::Shared,
            owner if owner & REVOKING == 0 => State::Owned(owner),
            revoking => State::Revoking(revoking - REVOKING),
        }
    }

    pub(super) fn transition_to_owned(self, record: usize) {
        self.word().store(record, Release);
    }

    /// Gives the state that it was in, and changes only an owned one.
    pub(super) fn transition_to_revoking(self) -> State {
        loop {
            let state = self.state();
            let State::Owned(owner) = state else { return state };
            if self.word().try_change(owner, owner | REVOKING) {
                return state;
            }
        }
    }

    /// For a domain whose owner is outside any section of it, and will enter no more.
    pub(super) fn transition_to_shared(self) {
        let _ = self.word().update(|_| Some(SHARED));
    }
}
