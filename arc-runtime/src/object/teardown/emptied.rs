//! The end of an object whose last owner takes its fields away.

use std::ptr::NonNull;

use super::steps::{Dying, Fate};
use crate::object::count::access::Counted;
use crate::object::count::release::Released;
use crate::object::events::{self, Kind};
use crate::object::header::Header;
use crate::object::instance::Instance;
use crate::object::isa::{HAS_ASSOCIATIONS, WEAKLY_REFERENCED};
use crate::platform::panics::Panics;
use crate::platform::slabs::Shape;

/// Releases. If that was the last release, `take` moves the fields out, and the object ends with
/// no hook run and no field dropped.
///
/// # Safety
/// The caller gives up a reference that it owns to an object that was made as a `T`. `take` runs no
/// user code, and leaves what `shape` reads.
#[inline(always)]
pub(crate) unsafe fn release_taking<T: Instance, R>(
    object: NonNull<T>,
    take: impl FnOnce() -> R,
) -> Option<R> {
    // SAFETY: a `T` starts with its header (I1), and the reference is the caller's (I2). After the
    // last release nothing else reaches the fields.
    unsafe {
        let counted = Counted::new(object.cast::<Header>().as_ref(), T::COUNTING);
        events::object(Kind::Release, counted.get());
        let Released::WasLast = counted.release() else { return None };
        let taken = take();
        let (shape, dying) = (object.as_ref().shape(), Dying::new(object.cast()));
        if dying.has(WEAKLY_REFERENCED | HAS_ASSOCIATIONS) {
            end_with_attachments(dying, &shape);
        } else {
            dying.free_at_once(&shape);
        }
        Some(taken)
    }
}

/// Not the usual teardown, which when it is deep goes by the descriptor, and so drops the fields.
///
/// # Safety
/// The object has this shape, and its fields have been moved out.
unsafe fn end_with_attachments(dying: Dying, shape: &Shape) {
    let mut panics = Panics::new();
    if let Fate::Dies(doomed) = dying.begin(false, || ()) {
        // SAFETY: the caller gave the shape, and no field is left to drop (I2).
        unsafe { doomed.end(shape, &mut panics) };
    }
    panics.resume();
}
