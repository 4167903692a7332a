//! The zeroing weak handle.

use std::fmt;
use std::mem::ManuallyDrop;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::NonNull;

use super::object::{Object, split};
use super::strong::Strong;
use crate::object::raw::RawObject;
use crate::object::weak::word::RawWeak;

/// A handle that does not own. It loads `None` from the instant its object starts to die, and does
/// not keep the object's memory. It is one word for a sized `T`.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// struct Dog;
///
/// let dog = new!(Dog {});
/// let watcher: Weak<Dog> = dog.to_weak();
/// assert!(watcher.load().is_some());
/// drop(dog);
/// assert!(watcher.load().is_none());
/// ```
#[doc(alias("__weak", "objc_loadWeakRetained", "objc_initWeak"))]
pub struct Weak<T: ?Sized + Object>(
    /// The object's own pointer, with the weak word in place of its address: a protocol object
    /// keeps its vtable that way, and putting the address back restores the pointer.
    Option<NonNull<T>>,
);

// SAFETY: only atomically counted objects are `Send + Sync`, and their entries are atomic too (I3).
unsafe impl<T: ?Sized + Object + Send + Sync> Send for Weak<T> {}
// SAFETY: as for `Send` (I3).
unsafe impl<T: ?Sized + Object + Send + Sync> Sync for Weak<T> {}
impl<T: ?Sized + Object + RefUnwindSafe> UnwindSafe for Weak<T> {}

impl<T: ?Sized + Object> Weak<T> {
    /// A nil handle.
    #[inline]
    #[must_use]
    pub const fn new() -> Self {
        Self(None)
    }

    /// Retains the object, if it is still alive.
    #[inline(always)]
    #[must_use]
    pub fn load(&self) -> Option<Strong<T>> {
        // SAFETY: the handle holds its word (I6), on a thread that may count it (I3).
        unsafe { Some(self.typed(RawWeak::load(self.raw())?)) }
    }

    /// Has the object gone? With other threads about, `false` may be out of date at once.
    #[inline]
    #[must_use]
    pub fn is_nil(&self) -> bool {
        // SAFETY: the handle holds its word (I6).
        self.raw().is_none_or(|weak| unsafe { weak.is_cleared() })
    }

    /// Were the two made from the same object, or both from none?
    #[inline]
    #[must_use]
    pub fn ptr_eq<U: ?Sized + Object>(this: &Self, other: &Weak<U>) -> bool {
        this.raw() == other.raw()
    }

    #[inline(always)]
    pub(crate) fn raw(&self) -> Option<RawWeak> {
        self.0.map(|pointer| RawWeak(pointer.addr()))
    }

    /// Passes the word to the caller.
    #[inline]
    pub(crate) fn into_raw(self) -> Option<RawWeak> {
        ManuallyDrop::new(self).raw()
    }

    /// # Safety
    /// The caller gives up a reference that it loaded through this handle.
    #[inline(always)]
    pub(crate) unsafe fn typed(&self, object: RawObject) -> Strong<T> {
        // SAFETY: a handle that loads is not nil, and this is the pointer that it was made from
        // (I6), now retained (I2).
        unsafe { Strong::from_non_null(self.0.unwrap_unchecked().with_addr(object.address())) }
    }
}

impl<T: ?Sized + Object> From<&T> for Weak<T> {
    #[inline(always)]
    fn from(object: &T) -> Self {
        let (raw, counting) = split(object);
        // SAFETY: a `&T` is of a live object (I2) on a thread that may count it (I3).
        let weak = unsafe { RawWeak::new(raw, counting) };
        Self(weak.map(|weak| NonNull::from(object).with_addr(weak.0)))
    }
}

impl<T: ?Sized + Object> From<&Strong<T>> for Weak<T> {
    #[inline]
    fn from(object: &Strong<T>) -> Self {
        Self::from(&**object)
    }
}

impl<T: ?Sized + Object> Default for Weak<T> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ?Sized + Object> Clone for Weak<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        let pointer = self.0;
        // SAFETY: the handle holds its word (I6), on a thread that may count it (I3).
        unsafe { RawWeak::copy(self.raw()) };
        Self(pointer)
    }
}

impl<T: ?Sized + Object> Drop for Weak<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the handle gives up its word (I6), on a thread that may count it (I3).
        unsafe { RawWeak::destroy(self.raw()) }
    }
}

/// Does not follow the reference, which usually points back at what is being printed.
impl<T: ?Sized + Object> fmt::Debug for Weak<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.is_nil() { "(weak nil)" } else { "(weak)" })
    }
}
