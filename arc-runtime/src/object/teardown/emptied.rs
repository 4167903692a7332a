//! The end of an object whose last owner takes its fields away.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use crate::object::count::access::Counted;
use crate::object::count::strong::Released;
use crate::object::events::{self, Kind};
use crate::object::header::{Counting, Header};
use crate::object::instance::Instance;
use crate::platform::slabs::Shape;
use crate::watch::Watcher;

/// A `T` whose fields have been moved out.
#[repr(transparent)]
struct Emptied<T>(ManuallyDrop<T>);

// SAFETY: it is laid out and counted as a `T` is (I1), and no object is made as one.
unsafe impl<T: Instance> Instance for Emptied<T> {
    type Public = T::Public;
    const NAME: &'static str = T::NAME;
    const COUNTING: Counting = T::COUNTING;
    const WATCHER: Watcher = T::WATCHER;

    #[inline(always)]
    fn shape(&self) -> Shape {
        self.0.shape()
    }
}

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
        super::deallocate::<Emptied<T>>(object.cast());
        Some(taken)
    }
}
