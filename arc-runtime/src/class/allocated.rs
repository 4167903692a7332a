//! The first phase of construction.

use std::alloc::Layout;
use std::fmt;
use std::ptr::NonNull;

use super::{Ancestor, Class, Fields, Seed};
use crate::handles::strong::Strong;
use crate::object::descriptor::Instance;
use crate::object::raw::RawObject;
use crate::platform::block_cache;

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
pub struct Allocated<T: Class>(NonNull<T>);

// SAFETY: it is unwritten memory, which any thread may fill or free (I10).
unsafe impl<T: Class> Send for Allocated<T> {}
// SAFETY: a shared reference reaches nothing (I10).
unsafe impl<T: Class> Sync for Allocated<T> {}

impl<T: Class> Allocated<T> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        // SAFETY: a class is an instance (I1).
        Self(unsafe { RawObject::reserve(Layout::new::<T>()) })
    }

    /// Makes the object, at +1. A struct literal expands to this.
    #[inline(always)]
    #[cfg_attr(feature = "diagnostics", track_caller)]
    pub fn init(this: Self, fields: Fields<T>) -> Strong<T> {
        let value = <T as Ancestor>::build(fields, Seed(T::new_header()));
        let memory = std::mem::ManuallyDrop::new(this).0;
        // SAFETY: the memory was reserved for a `T`, and the handle takes the first count (I2).
        unsafe { Strong::from_non_null(RawObject::initialise(memory, value)) }
    }
}

impl<T: Class> Drop for Allocated<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `new` reserved it with this layout, and it never became an object (I10).
        unsafe { block_cache::free(self.0.cast(), Layout::new::<T>()) }
    }
}

impl<T: Class> fmt::Debug for Allocated<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Allocated<{}>", T::NAME)
    }
}
