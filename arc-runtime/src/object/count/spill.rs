//! The part of a large count that is kept in a side table.
//!
//! References move there and back a chunk at a time, under the table's lock. An atomic count
//! refills long before its inline part runs out, so that part is never zero while the object
//! lives (I5).

use super::access::{Counted, Plain};
use crate::object::header::{Counting, Header};
use crate::object::isa::{CHUNK, Isa, ONE, REFILL_AT, SPILLED};
use crate::object::side_table::key::Key;
use crate::object::side_table::overflow::Spilled;
use crate::platform::report::fatal;

const MOST_SPILLED: usize = isize::MAX.unsigned_abs();

/// Moves a chunk out, unless another thread has done so first. It cannot unwind, which spares each
/// retain a landing pad.
#[cold]
#[inline(never)]
pub(super) extern "C" fn spill(object: Counted) {
    object.get().class().maker.require_this_copy();
    let key = Key::new(object.get().address());
    let mut table = key.lock_overflow();
    let move_out = |isa| Isa(isa).is_out_of_range().then(|| (isa - CHUNK * ONE) | SPILLED);
    if object.update(move_out).is_ok() {
        let counting = object.counting();
        let spilled = table.spilled.entry(key).or_insert(Spilled { count: 0, counting });
        if spilled.count > MOST_SPILLED - CHUNK {
            fatal("retain count overflow");
        }
        spilled.count += CHUNK;
    }
}

/// An object whose inline count has run low.
#[derive(Clone, Copy)]
pub(super) enum Low<'a> {
    Confined(Plain<'a>),
    /// Only an address, since a thread that has subtracted may find the object gone, and another in
    /// its place.
    Atomic(usize),
}

/// Moves a chunk back, unless another thread has done so first.
#[cold]
#[inline(never)]
pub(super) fn refill(low: Low) {
    let key = Key::new(match low {
        Low::Confined(object) => object.address(),
        Low::Atomic(address) => address,
    });
    let mut table = key.lock_overflow();
    let Some(spilled) = table.spilled.get_mut(&key) else { return };
    let object = match (low, spilled.counting) {
        (Low::Confined(object), _) => object.counted(),
        // SAFETY: the table says that the object there is atomic, and its spilled references, which
        // the lock keeps in place, keep it alive (I2).
        (Low::Atomic(address), Counting::Atomic) => unsafe {
            Counted::new(Header::at(address), Counting::Atomic)
        },
        (Low::Atomic(_), Counting::Confined) => return,
    };
    // The caller has shared its own object's domain, so this is a newcomer that needs no help.
    if object.domain_to_wait_for().is_some() {
        return;
    }
    let cleared = if spilled.count == CHUNK { SPILLED } else { 0 };
    let move_in = |isa| {
        (Isa(isa).inline_count() <= REFILL_AT).then(|| isa.wrapping_add(CHUNK * ONE) & !cleared)
    };
    if object.update(move_in).is_ok() {
        spilled.count -= CHUNK;
        if spilled.count == 0 {
            table.spilled.remove(&key);
        }
    }
}

/// The inline and the spilled part of the count, read together.
pub(super) fn inline_and_spilled(header: &Header) -> (usize, usize) {
    let isa = header.snapshot();
    if !isa.has(SPILLED) {
        return (isa.inline_count(), 0);
    }
    header.class().maker.require_this_copy();
    let key = Key::new(header.address());
    let table = key.lock_overflow();
    (header.snapshot().inline_count(), table.spilled.get(&key).map_or(0, |spilled| spilled.count))
}
