//! An object as a `Waker`. The waker's data is the object's address, and owns one count.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::task::{RawWaker, RawWakerVTable, Waker};

use crate::handles::object::Object;
use crate::handles::strong::Strong;
use crate::values::boxed::AtomicBoxed;

/// What wakes a task. A handle to a thread-safe object that has it converts to a [`Waker`], with no
/// allocation. An [`AtomicBoxed`] has it if its value does.
///
/// ```
/// use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
/// use std::task::Waker;
///
/// use arc_runtime::{debug, future::Wake, prelude::*};
///
/// #[ownership(atomic)]
/// struct Task {
///     wakes: AtomicU32,
/// }
///
/// impl Wake for Task {
///     fn wake(&self) {
///         self.wakes.fetch_add(1, Relaxed);
///     }
/// }
///
/// let task = new!(Task { wakes: AtomicU32::new(0) });
/// let waker = Waker::from(task.clone());
/// waker.clone().wake();
/// waker.wake_by_ref();
/// assert_eq!((task.wakes.load(Relaxed), debug::retain_count(&task)), (2, 2));
/// drop(waker);
/// assert_eq!(debug::retain_count(&task), 1);
/// ```
pub trait Wake {
    /// Has the task polled again. To keep the object, call `self.to_strong()`.
    #[doc(alias("wake_by_ref", "ArcWake"))]
    fn wake(&self);
}

impl<T: Wake + 'static> Wake for AtomicBoxed<T> {
    fn wake(&self) {
        T::wake(self);
    }
}

impl<T: Wake + Object + Send + Sync> From<Strong<T>> for Waker {
    #[inline]
    fn from(object: Strong<T>) -> Self {
        // SAFETY: the waker owns the handle's count (I2), which any thread may use (I3).
        unsafe { Self::from_raw(into_raw(object)) }
    }
}

/// Never inlined, so that a clone has the same table and `will_wake` knows it.
#[inline(never)]
fn into_raw<T: Wake + Object>(object: Strong<T>) -> RawWaker {
    let table = &const {
        // SAFETY: each is called with the data below. `wake` and `drop` use its count up (I2).
        unsafe {
            RawWakerVTable::new(
                |data| into_raw(Strong::clone(&ManuallyDrop::new(from_data::<T>(data)))),
                |data| T::wake(&from_data::<T>(data)),
                |data| T::wake(&ManuallyDrop::new(from_data::<T>(data))),
                |data| drop(from_data::<T>(data)),
            )
        }
    };
    RawWaker::new(Strong::as_ptr(&ManuallyDrop::new(object)).cast(), table)
}

/// # Safety
/// The data is from `into_raw::<T>`. Unless the waker ends, the result is not dropped.
unsafe fn from_data<T: Object>(data: *const ()) -> Strong<T> {
    // SAFETY: it was a handle's pointer, and has kept the handle's count (I2).
    unsafe { Strong::from_non_null(NonNull::new_unchecked(data.cast_mut().cast())) }
}
