//! Handles that have forgotten their class, and what takes an object or its handle alike.

use std::fmt;

use super::object::{Object, describe};
use super::strong::Strong;

/// An owning handle to any object. It stays on its thread, since the object may be confined.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// let anything: Id = Number::new(7).to_id();
/// assert_eq!(anything.downcast::<Number>().map(Number::as_i64), Some(7));
/// assert!(anything.downcast::<Text>().is_none());
/// ```
pub type Id = Strong<dyn Object>;

/// An [`Id`] of a thread-safe object, which may cross threads and sit in an atomic class.
///
/// ```
/// use arc_runtime::{AtomicId, prelude::*};
///
/// let anything: AtomicId = Strong::from_ref(&*Text::new("hello"));
/// std::thread::spawn(move || assert_eq!(anything.class_name(), "Text")).join().unwrap();
/// ```
pub type AtomicId = Strong<dyn Object + Send + Sync>;

/// An object or a handle to one, so that a function that takes `&T` takes `&Strong<T>` too.
///
/// ```
/// use arc_runtime::{debug, prelude::*};
///
/// let number = Number::new(7);
/// assert_eq!(debug::is_tagged(&number), debug::is_tagged(&*number));
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is neither an object nor a `Strong` handle")]
pub trait AsObject {
    /// The object's type.
    type Object: ?Sized + Object;

    /// Borrows the object.
    fn as_object(&self) -> &Self::Object;
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + Object> AsObject for T {
    type Object = T;

    #[inline(always)]
    fn as_object(&self) -> &T {
        self
    }
}

impl<T: ?Sized + Object> AsObject for Strong<T> {
    type Object = T;

    #[inline(always)]
    fn as_object(&self) -> &T {
        self
    }
}

/// Prints an object as its class and address, without following it.
pub(crate) struct ByIdentity<T: ?Sized + Object>(pub(crate) Strong<T>);

impl<T: ?Sized + Object> fmt::Debug for ByIdentity<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        describe::<T>(&self.0, f)
    }
}
