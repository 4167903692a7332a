//! The handoff of the C interface: a callee parks its +0 result, and its caller claims it.
//!
//! A result is parked for one claim, which the return address names. Any other use of the pools
//! first moves it to the pool that was current when it was parked.

use super::return_address::ReturnAddress;
use crate::object::events::{self, Event};
use crate::object::raw::RawObject;
use crate::pool::stack;

/// Parks a result if the code at `caller` may claim it, and autoreleases it if not.
///
/// # Safety
/// The caller gives up a reference that it owns, to an object that may be counted on this thread.
/// The current call will return to `caller`.
#[inline]
pub(crate) unsafe fn offer(object: RawObject, caller: ReturnAddress) {
    if object.is_tagged() {
        return;
    }
    // SAFETY: the call returns there, as our caller promises (I13).
    let Some(claimant) = (unsafe { caller.expected_claimant() }) else {
        // SAFETY: the pool takes the reference that our caller gives up (I2).
        return unsafe { stack::autorelease(object, None) };
    };
    let stack = stack::current();
    stack.flush_parked();
    stack.drain_at_exit();
    stack.parked.set(Some(object));
    stack.claimant.set(claimant);
}

/// Says whether the object was parked for this claim. If so, its reference is now the caller's.
#[inline]
pub(crate) fn claim(object: RawObject, caller: ReturnAddress) -> bool {
    let stack = stack::current();
    let is_offered =
        stack.parked.get() == Some(object) && stack.claimant.get() == caller.claimant();
    if is_offered {
        stack.parked.set(None);
        // SAFETY: the parked reference, now the caller's, keeps the object alive (I2).
        unsafe { events::object(Event::Handoff, object) };
    } else {
        stack.flush_parked();
    }
    is_offered
}
