//! The owning handle.
//!
//! Each owns one count, from `adopt` or its like to its drop (I2). It crosses threads only if its
//! object may (I3).

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;

use super::object::{Object, known, untyped};
use crate::object::reference::{self, OwnedObject};
use crate::object::teardown::link::{Link, Unlinked};
use crate::platform::flat;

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
#[doc(alias("objc_retain", "objc_release", "__strong", "Rc", "Arc"))]
#[repr(transparent)]
pub struct Strong<T: ?Sized + Object>(
    /// It needs no `PhantomData`, as `T` is `'static`. With one, the drop check would follow every
    /// field to its class, and overflow in a program with many.
    NonNull<T>,
);

// SAFETY: only atomically counted objects are `Send + Sync` (I3).
unsafe impl<T: ?Sized + Object + Send + Sync> Send for Strong<T> {}
// SAFETY: a shared handle lends a `&T` or makes another handle, and the bounds allow both (I3).
unsafe impl<T: ?Sized + Object + Send + Sync> Sync for Strong<T> {}

impl<T: ?Sized + Object> Strong<T> {
    /// Retains an object. Where a superclass or a protocol is expected, this is also the upcast:
    /// `let delegate: Strong<dyn Delegate> = Strong::from_ref(&*controller)`.
    #[inline]
    #[must_use]
    pub fn from_ref(object: &T) -> Self {
        untyped(object).add_count();
        // SAFETY: the count just added is ours (I2).
        unsafe { Self::adopt(object) }
    }

    /// Are the two handles to the same object, whatever their types?
    #[inline]
    #[must_use]
    pub fn ptr_eq<U: ?Sized + Object>(this: &Self, other: &Strong<U>) -> bool {
        this.0.as_ptr() as *const u8 == other.0.as_ptr() as *const u8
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
        // SAFETY: a reference is a pointer that is not null (I1). `from` is a call in a debug build.
        Self(unsafe { std::mem::transmute::<&T, NonNull<T>>(object) })
    }

    /// # Safety
    /// The pointer is to a `T`, and the caller gives up a reference that it owns to it.
    #[inline(always)]
    pub(crate) unsafe fn from_non_null(object: NonNull<T>) -> Self {
        Self(object)
    }

    /// # Safety
    /// The object is a `T`, which is sized.
    #[inline(always)]
    pub(crate) unsafe fn from_thin(object: OwnedObject) -> Self {
        let pointer = object.into_pointer();
        // SAFETY: a pointer to a sized type is one word, and the handle takes the count (I2).
        Self(*unsafe { flat::borrow((&raw const pointer) as *const NonNull<T>) })
    }

    #[inline(always)]
    pub(crate) fn into_untyped(this: Self) -> OwnedObject {
        // SAFETY: the handle's reference passes on, since it is not dropped (I2).
        unsafe { OwnedObject::new(ManuallyDrop::new(this).0.cast()) }
    }
}

impl<T: ?Sized + Object> Link for Strong<T> {
    #[inline]
    fn unlink(self) -> Unlinked {
        Unlinked(Some(Self::into_untyped(self)))
    }
}

impl<T: ?Sized + Object> Deref for Strong<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the handle owns a reference (I2).
        unsafe { std::mem::transmute::<NonNull<T>, &T>(self.0) }
    }
}

impl<T: ?Sized + Object> Clone for Strong<T> {
    #[inline]
    fn clone(&self) -> Self {
        // SAFETY: the handle keeps the object alive (I2), on a thread that may count it (I3).
        unsafe { reference::retain(self.0.as_ptr() as *mut u8, known::<T>(self)) };
        Self(self.0)
    }
}

impl<T: ?Sized + Object> Drop for Strong<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the reference is the handle's, and this is its end (I2).
        unsafe { reference::release(self.0.as_ptr() as *mut u8, known::<T>(self)) }
    }
}
