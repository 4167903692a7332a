//! Counting by hand, as before ARC, on the raw pointers of [`bridge`](crate::bridge).
//!
//! These calls share their counts and pools with the safe handles. Each accepts nil and tagged
//! values. A thread may use any object of an atomic class, and the confined objects that it made.
//!
//! ```
//! use arc_runtime::{bridge, manual, prelude::*};
//!
//! let object = bridge::retained(Text::new("counted by hand"));
//! let pool = manual::AutoreleasePool::new();
//! // SAFETY: each release gives up a reference that this code owns.
//! unsafe {
//!     manual::autorelease(manual::retain(object));
//!     assert_eq!(manual::retain_count(object), 2);
//!     pool.drain();
//!     assert_eq!(manual::retain_count(object), 1);
//!     manual::release(object);
//! }
//! ```

use std::ffi::c_void;
use std::panic::Location;

use crate::object::reference::{ObjectRef, OwnedObject};
use crate::pool::guard::Pool;
use crate::pool::warnings::CallSite;
use crate::pool::{Token, current};

/// Adds a reference, and returns its argument.
///
/// # Safety
/// `object` is nil or a live object that this thread may use.
#[doc(alias = "objc_retain")]
#[inline]
pub unsafe fn retain(object: *mut c_void) -> *mut c_void {
    // SAFETY: the caller vouches that the object is alive and may be counted here (I2, I3).
    if let Some(object) = unsafe { ObjectRef::from_ptr(object) } {
        object.add_count_inline();
    }
    object
}

/// Gives up a reference. The last one deallocates the object.
///
/// # Safety
/// `object` is nil or a live object that this thread may use. The caller gives up a reference that
/// it owns.
#[doc(alias = "objc_release")]
#[inline]
pub unsafe fn release(object: *mut c_void) {
    // SAFETY: the caller gives up its reference, on a thread that may count it (I2, I3).
    if let Some(object) = unsafe { OwnedObject::from_ptr(object) } {
        object.release();
    }
}

/// Hands a reference to the current pool, or to the end of the thread, and returns its argument.
///
/// # Safety
/// `object` is nil or a live object that this thread may use. The caller gives up a reference that
/// it owns.
#[doc(alias = "objc_autorelease")]
#[inline(always)]
#[track_caller]
pub unsafe fn autorelease(object: *mut c_void) -> *mut c_void {
    // SAFETY: the caller gives up its reference, on a thread that may count it (I2, I3).
    autorelease_at(unsafe { OwnedObject::from_ptr(object) }, Some(Location::caller()))
}

/// Gives the pointer that the pool now keeps alive.
#[inline]
pub(crate) fn autorelease_at(object: Option<OwnedObject>, site: CallSite) -> *mut c_void {
    let Some(object) = object else { return std::ptr::null_mut() };
    let pointer = object.borrow().as_ptr();
    current::autorelease(object, site);
    pointer
}

/// The whole count: zero for nil, and `usize::MAX` for a tagged value.
///
/// # Safety
/// `object` is nil or a live object that this thread may use.
#[must_use]
pub unsafe fn retain_count(object: *mut c_void) -> usize {
    // SAFETY: the caller vouches that the object is alive and may be counted here (I2, I3).
    unsafe { ObjectRef::from_ptr(object) }.map_or(0, ObjectRef::retain_count)
}

/// Returns an object at +0, by handing the caller's reference to the current pool.
///
/// It never hands off, since nothing tells it who will receive a raw pointer. A function that
/// returns a handle from [`#[ownership]`](crate::ownership) code does.
///
/// # Safety
/// `object` is nil or a live object that this thread may use. The caller gives up a reference that
/// it owns.
#[doc(alias = "objc_autoreleaseReturnValue")]
#[inline]
#[track_caller]
pub unsafe fn autorelease_return_value(object: *mut c_void) -> *mut c_void {
    // SAFETY: the pool takes the reference that the caller gives up (I2, I3).
    unsafe { autorelease(object) }
}

/// Takes a +0 result at +1, by a retain. The pool keeps its own reference until it drains.
///
/// # Safety
/// `object` is nil or a live object that this thread may use.
#[doc(alias = "objc_retainAutoreleasedReturnValue")]
#[inline]
pub unsafe fn retain_autoreleased_return_value(object: *mut c_void) -> *mut c_void {
    // SAFETY: the caller vouches that the object is alive and may be counted here (I2, I3).
    unsafe { retain(object) }
}

/// Opens a pool, and returns the token that ends it.
#[doc(alias = "objc_autoreleasePoolPush")]
#[inline]
#[must_use = "the pool stays open until its token is popped"]
pub fn pool_push() -> *mut c_void {
    std::ptr::with_exposed_provenance_mut(current::push().0)
}

/// Drains a pool, and every pool inside it that [`pool_push`] opened. One that
/// [`autoreleasepool!`](crate::autoreleasepool) opened is left to its block, since borrows rest on
/// it.
///
/// A token that names no open pool of this thread aborts the process with a message.
///
/// # Safety
/// No pointer that only these pools keep alive is used afterwards.
#[doc(alias = "objc_autoreleasePoolPop")]
#[inline]
pub unsafe fn pool_pop(token: *mut c_void) {
    current::pop(Token(token.addr()));
}

/// A pool as a value, like `NSAutoreleasePool`. It drains when it is dropped, and drains no other.
///
/// ```
/// use arc_runtime::{debug, manual::AutoreleasePool, prelude::*};
///
/// #[ownership]
/// fn greeting() -> Strong<Text> {
///     Text::new("returned at plus zero")
/// }
///
/// let pool = AutoreleasePool::new();
/// drop(greeting());
/// assert_eq!(debug::pools().pending(), 1);
/// pool.drain();
/// assert_eq!(debug::pools().pending(), 0);
/// ```
#[doc(alias = "NSAutoreleasePool")]
#[must_use = "the pool drains as soon as it is dropped"]
pub struct AutoreleasePool(Pool);

impl AutoreleasePool {
    /// Opens a pool.
    #[inline]
    pub fn new() -> Self {
        Self(Pool::push())
    }

    /// Releases the pool's objects, newest first, and ends it.
    #[inline]
    pub fn drain(self) {
        drop(self.0);
    }
}

impl Default for AutoreleasePool {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for AutoreleasePool {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("AutoreleasePool")
    }
}
