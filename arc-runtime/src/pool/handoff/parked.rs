//! The handoff of the C interface: a callee parks its +0 result, and its caller claims it.
//!
//! A result is parked for one claim, which the return address names. Any other use of the pools
//! first moves it to the pool that was current when it was parked.

use super::return_address::ReturnAddress;
use crate::object::events::Kind;
use crate::object::reference::{ObjectRef, OwnedObject};
use crate::platform::thread::ThreadState;
use crate::pool::stack::Stack;

/// Parks a result if the code at `caller` may claim it, and autoreleases it if not.
#[inline(always)]
pub(crate) fn offer(object: OwnedObject, caller: ReturnAddress) {
    if object.borrow().is_tagged() {
        return;
    }
    let stack = Stack::current();
    let Some(claimant) = caller.expected_claimant() else {
        return leave_unclaimed(stack, object);
    };
    stack.flush_parked();
    // Nothing is left there, and a drop would be code that saves registers.
    std::mem::forget(stack.parked.replace(Some(object)));
    stack.claimant.set(Some(claimant));
}

/// Gives the parked reference, if it is to this object and was parked for this claim.
#[inline(always)]
pub(crate) fn claim(object: ObjectRef, caller: ReturnAddress) -> Option<OwnedObject> {
    let stack = Stack::current();
    let is_claimant = stack.claimant.take()?.get() == caller.claimant();
    let parked = stack.parked.take()?;
    if is_claimant && parked.borrow() == object {
        object.report(Kind::Handoff);
        return Some(parked);
    }
    leave_unclaimed(stack, parked);
    None
}

/// Out of line, so that a handoff saves no registers for it.
#[inline(never)]
fn leave_unclaimed(stack: &Stack, object: OwnedObject) {
    stack.add(object, None);
}
