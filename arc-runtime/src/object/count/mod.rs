//! The strong count. It returns decisions, and leaves destruction to `teardown`.
//!
//! Every function here asks of its caller that `counting` is the object's own, that a confined
//! object is on its thread, and that the caller holds or borrows a reference.

pub(crate) mod access;
pub(crate) mod bias;
pub(crate) mod field_lock;

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use self::access::Counting;
use self::bias::WideSection;
use super::header::Header;
use super::isa::{CHUNK, Isa, ONE, REFILL_AT, SPILLED};
use super::raw::RawObject;
use super::side_table::Key;
use crate::platform::report::fatal;

const MAX_SPILLED: usize = isize::MAX.unsigned_abs();

/// A retain that has been counted, and may have left the inline count too high.
#[must_use]
pub(crate) struct Retained<'a> {
    header: &'a Header,
    isa: Isa,
}

impl<'a> Retained<'a> {
    #[inline(always)]
    pub(super) fn new(header: &'a Header, before: usize) -> Self {
        Self { header, isa: Isa(before).retained() }
    }

    /// Spills if need be. That takes a lock, so it comes after any section.
    #[inline(always)]
    pub(crate) fn settle(self) -> RawObject {
        if self.isa.is_out_of_range() {
            // SAFETY: this thread has just retained the object, so it lives and may be counted here
            // (I2).
            unsafe { spill(self.header) }
        }
        self.object()
    }

    #[inline(always)]
    pub(crate) fn object(&self) -> RawObject {
        RawObject::from_header(self.header)
    }
}

/// # Safety
/// See the module.
#[inline(always)]
pub(super) unsafe fn retain(header: &Header, counting: Counting) {
    // SAFETY: passed on from the caller (I3).
    let before = unsafe { header.access(counting) }.add(&header.isa, ONE, Relaxed);
    Retained::new(header, before).settle();
}

/// Retains an atomic object, if the section covers it.
#[inline(always)]
pub(crate) fn retain_within<'a>(header: &'a Header, section: &WideSection) -> Option<Retained<'a>> {
    section.owns(header.domain()).then(|| retain_owned(header))
}

/// Retains inside a section that covers the object.
#[inline(always)]
pub(super) fn retain_owned(header: &Header) -> Retained<'_> {
    let before = header.snapshot();
    header.isa.store(before.retained().0, Release);
    Retained::new(header, before.0)
}

/// Retains a shared object unless its count has reached zero.
#[inline(always)]
pub(super) fn try_retain_shared(header: &Header) -> Option<Retained<'_>> {
    let before =
        header.isa.update(|isa| (Isa(isa).inline_count() != 0).then(|| Isa(isa).retained().0));
    Some(Retained::new(header, before.ok()?))
}

/// Gives up a reference. If it was the last, the caller must tear the object down; if not, the
/// object may be gone by the time this returns.
///
/// # Safety
/// See the module; the reference is the caller's own.
#[inline(always)]
#[must_use]
pub(super) unsafe fn release(header: &Header, counting: Counting) -> bool {
    // SAFETY: the caller vouches for `counting` (I3), and its reference lasts until the subtraction
    // (I2).
    unsafe {
        if counting == Counting::Confined {
            let isa = Isa(header.isa.get_plain()).released();
            header.isa.set_plain(isa.0);
            return isa.is_out_of_range() && !(isa.has(SPILLED) && refill(header));
        }
        let isa = Isa(header.isa.load(Acquire));
        if isa.is_unique() {
            true
        } else if isa.has(SPILLED) {
            release_spilled(header)
        } else {
            subtract(header)
        }
    }
}

#[cold]
#[inline(never)]
unsafe fn release_spilled(header: &Header) -> bool {
    // SAFETY: it refills first, since after the subtraction another thread may free the object
    // (I5).
    unsafe {
        if header.snapshot().inline_count() <= REFILL_AT {
            refill(header);
        }
        subtract(header)
    }
}

#[inline(always)]
unsafe fn subtract(header: &Header) -> bool {
    #[cold]
    fn exhausted() -> ! {
        fatal("too many threads released one object at the same instant")
    }
    // SAFETY: the object is atomic, so any thread may count it (I3).
    let access = unsafe { header.access(Counting::Atomic) };
    let before = Isa(access.add(&header.isa, ONE.wrapping_neg(), Release));
    drop(access);
    if !before.inline_count_is_one() {
        return false;
    }
    if before.has(SPILLED) {
        exhausted();
    }
    // A load rather than a fence, which ThreadSanitizer does not understand.
    header.isa.load(Acquire);
    true
}

#[cold]
#[inline(never)]
unsafe fn spill(header: &Header) {
    let key = Key::new(header.address());
    let mut table = key.lock_table();
    // SAFETY: the caller holds a reference (I2) on a thread that may count it (I3).
    let moved = unsafe { header.access(header.counting()) }.update(&header.isa, |isa| {
        Isa(isa).is_out_of_range().then(|| (isa - CHUNK * ONE) | SPILLED)
    });
    if moved.is_ok() {
        let spilled = table.spilled_counts.entry(key).or_default();
        *spilled = with_another_chunk(*spilled);
    }
}

fn with_another_chunk(spilled: usize) -> usize {
    if spilled > MAX_SPILLED - CHUNK {
        fatal("retain count overflow");
    }
    spilled + CHUNK
}

/// Says whether it moved references back inline; another thread may have done so first.
#[cold]
#[inline(never)]
unsafe fn refill(header: &Header) -> bool {
    let key = Key::new(header.address());
    let mut table = key.lock_table();
    let Some(spilled) = table.spilled_counts.get_mut(&key) else { return false };
    let cleared = if *spilled == CHUNK { SPILLED } else { 0 };
    let change = |isa| {
        (Isa(isa).inline_count() <= REFILL_AT).then(|| isa.wrapping_add(CHUNK * ONE) & !cleared)
    };
    // SAFETY: the spilled references keep the object alive (I2), and the caller may count it (I3).
    if unsafe { header.access(header.counting()) }.update(&header.isa, change).is_err() {
        return false;
    }
    *spilled -= CHUNK;
    if *spilled == 0 {
        table.spilled_counts.remove(&key);
    }
    true
}

/// The inline and the spilled part of the count, read together.
pub(crate) fn parts(header: &Header) -> (usize, usize) {
    let isa = header.snapshot();
    if !isa.has(SPILLED) {
        return (isa.inline_count(), 0);
    }
    let key = Key::new(header.address());
    let table = key.lock_table();
    (header.snapshot().inline_count(), table.spilled_counts.get(&key).copied().unwrap_or(0))
}
