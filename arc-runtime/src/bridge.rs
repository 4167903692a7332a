//! Casts between handles and raw pointers, for C callbacks and for [`manual`](crate::manual).
//!
//! | Objective-C | Here |
//! |---|---|
//! | `(__bridge void *)object` | [`unretained`] |
//! | `(__bridge_retained void *)object` | [`retained`] |
//! | `(__bridge T *)pointer` | [`borrow`] |
//! | `(__bridge_transfer T *)pointer` | [`transfer`] |
//!
//! ```
//! use arc_runtime::{bridge, prelude::*};
//!
//! let context = bridge::retained(Text::new("a context for a C callback"));
//! // SAFETY: `context` owns a reference until the transfer that succeeds.
//! unsafe {
//!     assert!(bridge::transfer::<Number>(context).is_none());
//!     assert_eq!(bridge::borrow::<Text>(context).unwrap().len(), 26);
//!     drop(bridge::transfer::<Text>(context).unwrap());
//! }
//! ```

use std::ffi::c_void;

use crate::handles::id::AsObject;
use crate::handles::object::{Object, erased, untyped};
use crate::handles::strong::Strong;
use crate::object::reference::ObjectRef;
use crate::object_ext::ObjectExt;

/// Gives the handle's reference to the pointer. Take it back with [`transfer`], or it leaks.
#[doc(alias("__bridge_retained", "CFBridgingRetain"))]
#[inline]
#[must_use = "the pointer owns a reference"]
pub fn retained<T: ?Sized + Object>(object: Strong<T>) -> *mut c_void {
    Strong::into_untyped(object).into_ptr()
}

/// A pointer that owns nothing, and is valid for as long as something else keeps the object.
#[doc(alias = "__bridge")]
#[inline]
#[must_use]
pub fn unretained<T: ?Sized + AsObject>(object: &T) -> *mut c_void {
    untyped(object.as_object()).as_ptr()
}

/// Takes the pointer's reference. Null, or an object of another class, gives `None` and takes
/// nothing.
///
/// # Safety
/// The pointer is null, or is of a live object of this runtime that, if it is confined, belongs to
/// this thread. The caller owns a reference that it gives up if the result is `Some`.
#[doc(alias("__bridge_transfer", "CFBridgingRelease"))]
#[inline]
#[must_use]
pub unsafe fn transfer<T: ?Sized + Bridged>(pointer: *mut c_void) -> Option<Strong<T>> {
    // SAFETY: the caller vouches for the object, and gives up its reference (I2).
    unsafe { borrow(pointer).map(|object| Strong::adopt(object)) }
}

/// Borrows the object. Null, or an object of another class, gives `None`.
///
/// # Safety
/// The pointer is null, or is of an object of this runtime that stays alive for `'a` and, if it is
/// confined, belongs to this thread.
#[doc(alias = "__bridge")]
#[inline]
#[must_use]
pub unsafe fn borrow<'a, T: ?Sized + Bridged>(pointer: *mut c_void) -> Option<&'a T> {
    // SAFETY: the caller vouches that it is alive (I2) and may be reached here (I3).
    T::from_any(erased(unsafe { ObjectRef::from_ptr(pointer) }?))
}

/// A type that a raw pointer can be checked against: any class, or `dyn Object` for any object.
///
/// ```
/// use arc_runtime::{bridge, prelude::*};
///
/// // SAFETY: the pointer owns the reference that `retained` gave it.
/// let anything: Option<Id> = unsafe { bridge::transfer(bridge::retained(Number::new(7))) };
/// assert_eq!(anything.unwrap().class_name(), "Number");
/// ```
#[diagnostic::on_unimplemented(
    message = "a raw pointer cannot be checked against `{Self}`",
    note = "name a class, or `dyn Object`, and upcast the result"
)]
pub trait Bridged: Object + sealed::FromAny {}

impl<T: Object> Bridged for T {}
impl Bridged for dyn Object {}

mod sealed {
    use super::{Object, ObjectExt};

    pub trait FromAny {
        fn from_any(object: &dyn Object) -> Option<&Self>;
    }

    impl<T: Object> FromAny for T {
        #[inline]
        fn from_any(object: &dyn Object) -> Option<&T> {
            object.downcast()
        }
    }

    impl FromAny for dyn Object {
        #[inline]
        fn from_any(object: &dyn Object) -> Option<&Self> {
            Some(object)
        }
    }
}
