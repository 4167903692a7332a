//! The raw handoff: a callee parks its +0 result, and a caller that names the same object takes it.
//!
//! Safe code needs no parking, since its callee can see the call site (`call_sites`).

use crate::object::events::{self, Event};
use crate::object::raw::RawObject;
use crate::pool::stack;

/// # Safety
/// The caller gives up a reference that it owns, to an object that may be counted on this thread.
#[inline]
pub(crate) unsafe fn offer(object: RawObject) {
    if !object.is_tagged() {
        let stack = stack::current();
        stack.flush_parked();
        stack.drain_at_exit();
        stack.parked.set(Some(object));
    }
}

/// Says whether the object was on offer. If so, its reference is now the caller's.
#[inline]
pub(crate) fn claim(object: RawObject) -> bool {
    let stack = stack::current();
    let is_offered = stack.parked.get() == Some(object);
    if is_offered {
        stack.parked.set(None);
        // SAFETY: the parked reference, now the caller's, keeps the object alive (I2).
        unsafe { events::object(Event::Handoff, object) };
    } else {
        stack.flush_parked();
    }
    is_offered
}
