//! What follows the last release: weak references, hooks, fields, associations, memory.
//!
//! When a last release returns, the object and all that it alone owned are destroyed, in the same
//! order at any depth. Shallow teardowns simply recurse. A deep one goes on in a loop through the
//! fields that are links (`chain`), and on a new stack through any other.

mod chain;
pub(crate) mod emptied;
pub(crate) mod link;
mod steps;

use std::ptr::NonNull;

use self::steps::{Dying, Fate};
use super::count::access::Plain;
use super::count::release::Released;
use super::header::{Counting, Header};
use super::instance::Instance;
use super::isa::{HAS_ASSOCIATIONS, WEAKLY_REFERENCED};
use crate::platform::flat;
use crate::platform::panics::Panics;
use crate::platform::stack;

/// A confined object that has spilled is refilled instead. Asking here keeps a release to one call.
///
/// # Safety
/// The caller has just emptied the inline count of this `T`, and has run no user code since. If the
/// object is atomic, that was its last release.
pub(super) unsafe fn deallocate<T: Instance>(object: NonNull<u8>) {
    if const { matches!(T::COUNTING, Counting::Confined) }
        // SAFETY: it is confined to the caller's thread (I3), which has made the last release
        // unless the side table holds references (I2).
        && let Released::Survives = unsafe { Plain::new(object.as_ptr() as *const Header) }.refill_if_spilled()
    {
        return;
    }
    // SAFETY: the object is a whole `T` (I1), and nothing has been done to it yet (I2).
    unsafe {
        let dying = Dying::new(object);
        if const { T::HAS_HOOK || T::NEEDS_DROP } {
            destroy::<T>(dying);
        } else if dying.has(const { WEAKLY_REFERENCED | HAS_ASSOCIATIONS }) {
            std::hint::cold_path();
            destroy_attached::<T>(dying);
        } else {
            dying.free_at_once(&T::shape(object.cast().as_ref()));
        }
    }
}

/// Apart, so that an object with nothing at all to destroy saves no registers.
///
/// # Safety
/// The object is a `T`, which has no hook and no field to drop.
#[inline(never)]
unsafe fn destroy_attached<T: Instance>(dying: Dying) {
    // SAFETY: it is a `T` (I7), and with no association only its memory is left to free.
    unsafe {
        if dying.has(HAS_ASSOCIATIONS) {
            return flat::apart(|| destroy::<T>(dying));
        }
        let this = dying.pointer().cast::<T>();
        if let Fate::Dies(doomed) = dying.begin(false, || ()) {
            doomed.free(&this.as_ref().shape());
        }
    }
}

/// # Safety
/// The object is a `T`.
#[inline(always)]
unsafe fn destroy<T: Instance>(dying: Dying) {
    stack::level(
        dying,
        #[inline(always)]
        |dying| {
            let (this, mut panics) = (dying.pointer().as_ptr() as *mut T, Panics::new());
            // SAFETY: the object is whole until its fields are dropped (I1), which is done once and
            // only after the hooks have let go of it (I2).
            let run_hooks = || unsafe { flat::borrow(this) }.run_hooks(&mut panics);
            if let Fate::Dies(doomed) = dying.begin(T::HAS_HOOK, run_hooks) {
                // SAFETY: no reference is left, so nothing borrows the fields (I2).
                unsafe {
                    let shape = T::shape(flat::borrow(this));
                    T::drop_fields(this, &mut panics);
                    doomed.end(&shape, &mut panics);
                }
            }
            panics
        },
        destroy_with_more_room,
    )
    .resume();
}

#[cold]
#[inline(never)]
fn destroy_with_more_room(dying: Dying) -> Panics {
    let mut panics = Panics::new();
    stack::make_room(|| chain::destroy(dying, &mut panics));
    panics
}
