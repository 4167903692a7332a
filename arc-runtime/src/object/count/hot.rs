//! Hot counts: each thread counts a heavily shared object by itself, in a slot of its record.
//!
//! A hot object's count is its header's plus those of all slots. No slot's is negative, and the
//! header's last reference is not released while the object is hot: its holder first *cools* the
//! object, which moves every share back. So the last release is always made on the header, and
//! whoever makes it knows (I16).

use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use super::access::{Counted, Shareable};
use super::bias::record::{OwnRecord, Record};
use super::bias::registry::{self, Mode, Registry};
use super::bias::revocation;
use super::bias::slot::{Share, Slot};
use super::spill;
use crate::object::header::{Counting, Header};
use crate::object::isa::{DEALLOCATING, HOT, Isa, ONE};
use crate::platform::sync::now;

impl OwnRecord {
    /// Retains whatever hot object is at the address, which is even and not zero, and may dangle.
    #[inline(always)]
    pub(crate) fn try_retain_hot(self, address: usize) -> bool {
        self.try_add_hot(address, 1)
    }

    #[inline(always)]
    pub(super) fn try_release_hot(self, address: usize) -> bool {
        self.try_add_hot(address, usize::MAX)
    }
}

/// Notes an atomic retain of a shared object, and promotes it if it has had enough of them.
#[inline(always)]
pub(in crate::object) fn vote(object: Shareable, record: OwnRecord) {
    #[cold]
    #[inline(never)]
    extern "C" fn cast(object: Shareable, record: OwnRecord) {
        let address = object.get().address();
        if record.get().slot(address).vote(address) {
            promote(object, record);
        }
    }
    if record.is_time_to_vote() {
        cast(object, record);
    }
}

#[inline(never)]
fn promote(object: Shareable, record: OwnRecord) {
    let header = object.get();
    // No release follows the drop of a dying object's fields, so nothing would cool it.
    if !header.class().maker.is_this_copy() || header.snapshot().has(DEALLOCATING) {
        return;
    }
    let mut registry = registry::lock();
    if registry.mode != Mode::On {
        return;
    }
    if !header.snapshot().has(HOT) {
        header.isa.fetch_add(HOT, Relaxed);
        // Votes go by address, so they may have been for earlier objects there. The flag alone costs
        // no barrier, and shows at the next win that this one has stayed. The models skip the wait.
        if !cfg!(arc_loom) {
            return;
        }
    }
    if holders(&registry, header.address()).next().is_none() {
        if !registry.budget.try_pay(now()) {
            return;
        }
        registry.statistics.promotions += 1;
    }
    let slot = record.get().slot(header.address());
    // SAFETY: the slot is in this thread's own record (I16).
    unsafe { gather(slot, &mut registry) };
    slot.transition_to_open(header.address());
}

/// Empties a slot into its object's header.
///
/// # Safety
/// The slot is the caller's own, or is closed and waited out.
unsafe fn gather(slot: &Slot, _locked: &mut Registry) {
    let Some(Share { address, count }) = slot.transition_to_empty() else { return };
    // SAFETY: a slot named the object, so it is hot and atomic, and it cannot cool and die while we
    // hold the registry's lock (I16).
    let object = unsafe { Counted::new(Header::at(address), Counting::Atomic) };
    let before = object.get().isa.fetch_add(count * ONE, AcqRel);
    if Isa(before.wrapping_add(count * ONE)).is_out_of_range() {
        spill::spill(object);
    }
}

fn holders(registry: &Registry, address: usize) -> impl Iterator<Item = &'static Record> {
    registry.records().filter(move |record| record.slot(address).object() == Some(address))
}

/// Moves every thread's share back to the header. The object stays hot if a thread promotes it
/// again meanwhile. Several threads may cool one object at once.
#[cold]
#[inline(never)]
pub(in crate::object) fn cool(object: Counted) {
    let (header, address) = (object.get(), object.get().address());
    header.class().maker.require_this_copy();
    let close = |record: &'static Record| {
        record.slot(address).transition_to_closed();
        (record, record.slot(address).generation())
    };
    let start = now();
    let (records, generations): (Vec<_>, Vec<_>) =
        holders(&registry::lock(), address).map(close).unzip();
    let search_time = now() - start;
    let barrier_time = revocation::wait_out(&records, |subject| subject == address);

    let mut registry = registry::lock();
    if let Some(barrier_time) = barrier_time {
        registry.budget.note_cost(barrier_time + 2 * search_time);
    }
    for (record, generation) in records.iter().zip(generations) {
        // A slot that has been filled again since has not been waited out.
        if record.slot(address).generation() == generation {
            // SAFETY: this filling of the slot was closed above, and then waited out (I16).
            unsafe { gather(record.slot(address), &mut registry) };
        }
    }
    if holders(&registry, address).next().is_none() && header.snapshot().has(HOT) {
        header.isa.fetch_add(HOT.wrapping_neg(), AcqRel);
    }
}

/// The whole count of an object that may be hot.
pub(super) fn whole_count(header: &Header) -> usize {
    let registry = header.snapshot().has(HOT).then(|| {
        header.class().maker.require_this_copy();
        registry::lock()
    });
    let (inline, spilled) = spill::inline_and_spilled(header);
    let holders = registry.iter().flat_map(|registry| holders(registry, header.address()));
    inline + spilled + holders.map(|record| record.slot(header.address()).count()).sum::<usize>()
}
