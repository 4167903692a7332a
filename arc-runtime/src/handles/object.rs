//! The trait of every object, and the way from a typed reference to an untyped one and back.
//!
//! A `&T` of an object implies that someone holds a count (I2), on a thread that may (I3).

use std::cell::UnsafeCell;
use std::fmt;
use std::marker::PhantomPinned;
use std::panic::RefUnwindSafe;
use std::ptr::NonNull;

use crate::object::header::Known;
use crate::object::reference::ObjectRef;
use crate::platform::auto_traits::is_shareable;
use crate::platform::report::escaped;

/// A reference-counted object: an `#[ownership]` struct, a protocol object, [`Text`](crate::Text),
/// [`Number`](crate::Number) or
/// a [`Block`](crate::Block). Use it as a bound; its methods are in [`ObjectExt`](crate::ObjectExt).
///
/// ```
/// use arc_runtime::prelude::*;
///
/// fn pair<T: ?Sized + Object>(object: &T) -> (Strong<T>, Weak<T>) {
///     (object.to_strong(), object.to_weak())
/// }
/// let (strong, weak) = pair(&*Number::new(7));
/// assert_eq!(weak.load(), Some(strong));
/// ```
///
/// # Safety
/// Only `#[ownership]` and this crate implement it. Every `&Self` is the address of a live object.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an object",
    label = "ownership applies only to objects",
    note = "put `#[ownership]` on the struct or trait, or write `#[var]` on a field of plain \
            data"
)]
pub unsafe trait Object: 'static {
    /// What holds for every value of the type.
    #[doc(hidden)]
    #[inline(always)]
    fn __counting(&self) -> Known {
        Known::Nothing
    }
}

/// A zero-sized stand-in for the object at its address.
///
/// Its fields stop the compiler from assuming that what lies behind a reference never changes.
pub(crate) struct Opaque(UnsafeCell<()>, PhantomPinned);

// SAFETY: it has no data; the types built on it are thread-safe, or hide it behind `dyn Object`
// (I3).
unsafe impl Sync for Opaque {}
impl RefUnwindSafe for Opaque {}
// SAFETY: references to it are made only at the address of a live object (I1).
#[diagnostic::do_not_recommend]
unsafe impl Object for Opaque {}

#[inline(always)]
pub(crate) const fn is_thin<T: ?Sized>() -> bool {
    size_of::<&T>() == size_of::<usize>()
}

#[inline(always)]
pub(super) fn known<T: ?Sized + Object>(object: &T) -> Known {
    // Asking a protocol object would be a virtual call, and its header answers sooner.
    if const { is_thin::<T>() } {
        object.__counting()
    } else if is_shareable!(T) {
        Known::Shareable
    } else {
        Known::Nothing
    }
}

#[inline(always)]
pub(crate) fn untyped<T: ?Sized + Object>(object: &T) -> ObjectRef<'_> {
    // SAFETY: a reference is not null, and this one is to a live object of this thread (I2, I3).
    // What a class says of itself is true (I1), and a confined object is never `Send` (I3).
    unsafe {
        let pointer = &raw const *object as *const u8;
        ObjectRef::new(std::mem::transmute::<*const u8, NonNull<u8>>(pointer), known(object))
    }
}

#[inline(always)]
pub(crate) fn erased(object: ObjectRef<'_>) -> &dyn Object {
    // SAFETY: `Opaque` is valid at any address, and this one is a live object's (I1).
    unsafe { object.cast::<Opaque>().as_ref() }
}

/// Writes `<Class 0x..>`.
pub(crate) fn describe<T: ?Sized + Object>(object: &T, f: &mut fmt::Formatter) -> fmt::Result {
    let object = untyped(object);
    write!(f, "<{} {:#x}>", escaped(object.class_name()), object.address())
}
