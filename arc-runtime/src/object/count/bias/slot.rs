//! One thread's share of a hot object's count.
//!
//! A slot is empty, open or closed. Its thread changes the count of an open one inside a section.
//! Every other change is made under the registry's lock. A slot that names an object proves that
//! the object is alive (I16).

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use crate::platform::sync::{Word, constructor, limit};

const CLOSED: usize = 1;
/// Few enough that adding them to a header cannot pass its headroom.
const MOST_REFERENCES: usize = limit(1 << 14, 2);
/// A retain that votes is this many votes for its object, and one against any other. So an object
/// wins if it has over a fifth of its slot's atomic retains, and after some 500 of them.
const VOTES_PER_RETAIN: u32 = if cfg!(arc_loom) { 1 } else { 4 };
const VOTES_TO_WIN: u32 = if cfg!(arc_loom) { 3 } else { 64 };

#[repr(align(32))]
pub(in crate::object::count) struct Slot {
    /// The address, perhaps with `CLOSED`, or zero.
    object: Word,
    count: Word,
    /// Tells one filling from the next.
    generation: AtomicU32,
    // Only the slot's own thread uses these two.
    candidate: AtomicUsize,
    votes: AtomicU32,
}

/// What a slot held when it was emptied.
pub(in crate::object::count) struct Share {
    pub(in crate::object::count) address: usize,
    pub(in crate::object::count) count: usize,
}

impl Slot {
    constructor! {
        pub(super) fn new() -> Self {
            Self {
                object: Word::new(0),
                count: Word::new(0),
                generation: AtomicU32::new(0),
                candidate: AtomicUsize::new(0),
                votes: AtomicU32::new(0),
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_open_for(&self, address: usize) -> bool {
        self.object.peek() == address
    }

    /// Adds one or takes one, if the count stays in range. The caller is in a section.
    #[inline(always)]
    pub(super) fn try_add(&self, delta: usize) -> bool {
        let count = self.count.peek().wrapping_add(delta);
        if count > MOST_REFERENCES {
            return false;
        }
        self.count.store(count, Release);
        true
    }

    /// A vote, so that a million objects that are each used a little promote none. Says whether this
    /// one has won.
    pub(in crate::object::count) fn vote(&self, address: usize) -> bool {
        let votes = self.votes.load(Relaxed);
        let candidate = if votes == 0 { address } else { self.candidate.load(Relaxed) };
        let votes = if candidate == address { votes + VOTES_PER_RETAIN } else { votes - 1 };
        self.candidate.store(candidate, Relaxed);
        self.votes.store(if votes < VOTES_TO_WIN { votes } else { 0 }, Relaxed);
        votes >= VOTES_TO_WIN
    }

    /// The object that it names, open or closed.
    pub(in crate::object::count) fn object(&self) -> Option<usize> {
        Some(self.object.load(Relaxed) & !CLOSED).filter(|&address| address != 0)
    }

    pub(in crate::object::count) fn count(&self) -> usize {
        self.count.load(Acquire)
    }

    pub(in crate::object::count) fn generation(&self) -> u32 {
        self.generation.load(Relaxed)
    }

    /// The slot is empty, and the caller's own.
    pub(in crate::object::count) fn transition_to_open(&self, address: usize) {
        self.generation.fetch_add(1, Relaxed);
        self.object.store(address, Relaxed);
    }

    /// Sections that begin after the next barrier leave it alone.
    pub(in crate::object::count) fn transition_to_closed(&self) {
        if let Some(address) = self.object() {
            self.object.store(address | CLOSED, Relaxed);
        }
    }

    /// The slot is the caller's own, or was closed before its sections were waited out.
    pub(in crate::object::count) fn transition_to_empty(&self) -> Option<Share> {
        let share = Share { address: self.object()?, count: self.count() };
        self.object.store(0, Relaxed);
        self.count.store(0, Relaxed);
        Some(share)
    }
}
