//! The owning handle.

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;

use super::object::{Object, raw, split};
use crate::object::raw::RawObject;
use crate::pool::stack::{self, CallSite};

/// An owning handle: `Clone` retains and `Drop` releases. It is one word for a sized `T`, as is
/// `Option<Strong<T>>`. Comparison, hashing and formatting go to the object.
///
/// ```
/// use arc_runtime::{debug, prelude::*};
///
/// #[ownership]
/// struct Dog;
///
/// let first: Strong<Dog> = new!(Dog {});
/// let second = first.clone();
/// assert!(Strong::ptr_eq(&first, &second));
/// assert_eq!(debug::retain_count(&first), 2);
/// ```
#[doc(alias("objc_retain", "objc_release", "__strong"))]
#[repr(transparent)]
pub struct Strong<T: ?Sized + Object>(
    /// It needs no `PhantomData`, as `T` is `'static`. With one, the drop check would follow every
    /// field to its class, and overflow in a program with many.
    NonNull<T>,
);

// SAFETY: only atomically counted objects are `Send + Sync` (I3).
unsafe impl<T: ?Sized + Object + Send + Sync> Send for Strong<T> {}
// SAFETY: as for `Send` (I3).
unsafe impl<T: ?Sized + Object + Send + Sync> Sync for Strong<T> {}

impl<T: ?Sized + Object> Strong<T> {
    /// Retains an object. Where a superclass or a protocol is expected, this is also the upcast:
    /// `let delegate: Strong<dyn Delegate> = Strong::from_ref(&*controller)`.
    #[inline(always)]
    #[must_use]
    pub fn from_ref(object: &T) -> Self {
        let (raw, counting) = split(object);
        // SAFETY: a `&T` is of a live object (I2) on a thread that may count it (I3).
        unsafe {
            raw.retain(counting);
            Self::adopt(object)
        }
    }

    /// Are the two handles to the same object, whatever their types?
    #[inline]
    #[must_use]
    pub fn ptr_eq<U: ?Sized + Object>(this: &Self, other: &Strong<U>) -> bool {
        raw::<T>(this) == raw::<U>(other)
    }

    /// The object's address, which is its identity while it lives.
    #[inline]
    #[must_use]
    pub fn as_ptr(this: &Self) -> *const T {
        this.0.as_ptr()
    }

    /// # Safety
    /// The caller gives up a reference that it owns to this object.
    #[inline(always)]
    pub(crate) unsafe fn adopt(object: &T) -> Self {
        Self(NonNull::from(object))
    }

    /// # Safety
    /// The pointer is to a `T`, and the caller gives up a reference that it owns to it.
    #[inline(always)]
    pub(crate) unsafe fn from_non_null(object: NonNull<T>) -> Self {
        Self(object)
    }

    /// Passes the reference to the caller.
    #[inline(always)]
    pub(crate) fn into_raw(this: Self) -> RawObject {
        raw::<T>(&ManuallyDrop::new(this))
    }

    /// Hands the reference to the current pool. At the very end of a thread, when nothing would
    /// drain it, it is released at once.
    #[inline(always)]
    pub(crate) fn autorelease_at(this: Self, site: CallSite) {
        if stack::accepts_entries() {
            // SAFETY: the reference is the handle's (I2), on a thread that may count it (I3).
            unsafe { stack::autorelease(Self::into_raw(this), site) }
        }
    }
}

impl<T: ?Sized + Object> Deref for Strong<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the handle owns a reference (I2).
        unsafe { self.0.as_ref() }
    }
}

impl<T: ?Sized + Object> Clone for Strong<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self::from_ref(self)
    }
}

impl<T: ?Sized + Object> Drop for Strong<T> {
    #[inline(always)]
    fn drop(&mut self) {
        let (raw, counting) = split::<T>(self);
        // SAFETY: the reference is the handle's (I2), on a thread that may count it (I3).
        unsafe { raw.release(counting) }
    }
}
