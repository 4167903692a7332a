//! The first phase of construction.
//!
//! An `Allocated` is the one holder of its memory, until that is freed or is a whole object (I10).

use std::fmt;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use super::threading::Stamp;
use super::{Ancestor, Class, Fields, HookPermit};
use crate::handles::strong::Strong;
use crate::object::birth;
use crate::object::header::Header;
use crate::object::instance::Instance;
use crate::platform::flat;
use crate::platform::slabs::{self, Shape};

/// Gives every class `alloc`, the first half of two-phase construction. See [`Allocated`].
pub trait Alloc: Class {
    /// Reserves memory for an object.
    #[inline(always)]
    fn alloc() -> Allocated<Self> {
        Allocated(slabs::allocate(Allocated::<Self>::SHAPE), PhantomData)
    }
}

impl<T: Class> Alloc for T {}

/// Memory for a `T` that has no fields yet. `T::alloc()` makes one, and an `init` function takes
/// it; there, the struct literal fills it. If `init` fails, the memory is freed and no hook runs.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// struct Port {
///     number: u16,
/// }
///
/// #[ownership]
/// impl Port {
///     fn init_with_text(this: Allocated<Self>, text: &str) -> Option<Strong<Self>> {
///         Some(Self { number: text.parse().ok()? })
///     }
/// }
///
/// assert_eq!(Port::init_with_text(Port::alloc(), "80").unwrap().number, 80);
/// assert!(Port::init_with_text(Port::alloc(), "eighty").is_none());
/// ```
#[must_use = "pass it to an `init` function"]
pub struct Allocated<T: Class>(NonNull<u8>, PhantomData<*const T>);

// SAFETY: it is unwritten memory, which any thread may fill or free (I10).
unsafe impl<T: Class> Send for Allocated<T> {}
// SAFETY: a shared reference reaches nothing (I10).
unsafe impl<T: Class> Sync for Allocated<T> {}

impl<T: Class> Allocated<T> {
    const SHAPE: &'static Shape = &Shape::of::<T>();

    /// Makes the object, at +1. A struct literal expands to this.
    #[inline(always)]
    #[track_caller]
    pub fn init(this: Self, fields: Fields<T>) -> Strong<T> {
        let class = const { <T as Ancestor>::DESCRIPTOR.unwrap() };
        let (header, domain) = birth::new_header(class, T::COUNTING);
        let memory = this.0.as_ptr() as *mut T;
        // SAFETY: the memory was reserved for a `T` (I10). With its fields and then its header it
        // is an object (I1), whose first count the handle takes (I2).
        let object = unsafe {
            T::__build(fields, memory, Stamp(domain));
            let _now_the_objects = ManuallyDrop::new(this);
            (memory as *mut Header).write(header);
            birth::announce(memory);
            Strong::adopt(flat::borrow(memory))
        };
        if T::ANY_AFTER_INIT {
            object.run_after_init(&HookPermit(()));
        }
        object
    }
}

impl<T: Class> Drop for Allocated<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `alloc` reserved it with this shape, and it never became an object (I10).
        unsafe { slabs::free(self.0, Self::SHAPE) }
    }
}

impl<T: Class> fmt::Debug for Allocated<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Allocated<{}>", T::NAME)
    }
}
