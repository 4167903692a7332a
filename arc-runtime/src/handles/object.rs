//! What every object can do.

use std::any::TypeId;
use std::cell::UnsafeCell;
use std::fmt;
use std::marker::PhantomPinned;
use std::panic::RefUnwindSafe;
use std::ptr::NonNull;

use super::storable::Storable;
use super::strong::Strong;
use super::weak::Weak;
use crate::collections::association::AssociationKey;
use crate::object::count::access::Counting;
use crate::object::raw::{Kind, RawObject};
use crate::object::side_table::associations;
use crate::object::tagged::Tag;
use crate::values::number::Number;
use crate::values::text::Text;

/// A reference-counted object: an `#[ownership]` struct, a protocol object, [`Text`], [`Number`] or
/// a [`Block`](crate::Block). Use it as a bound; its methods are in [`ObjectExt`].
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
    note = "put `#[ownership]` on the struct or trait, or keep plain data in a plain field, \
            with a `Cell` or `RefCell` to change it"
)]
pub unsafe trait Object: 'static {
    /// `Some` if every value of the type is a heap object that is counted that way.
    #[doc(hidden)]
    #[inline(always)]
    fn __counting(&self) -> Option<Counting> {
        None
    }
}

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

/// The untyped pointer, and how the object is counted if its type says.
#[inline(always)]
pub(crate) fn split<T: ?Sized + Object>(object: &T) -> (RawObject, Option<Counting>) {
    let pointer = NonNull::from(object).cast::<u8>();
    // Asking a protocol object would be a virtual call, and its header answers sooner.
    let is_thin = size_of::<&T>() == size_of::<usize>();
    match is_thin.then(|| object.__counting()).flatten() {
        Some(counting) => (RawObject(pointer), Some(counting)),
        None => (RawObject::from_address(pointer.addr()), None),
    }
}

#[inline(always)]
pub(crate) fn raw<T: ?Sized + Object>(object: &T) -> RawObject {
    split(object).0
}

/// # Safety
/// The object stays alive, and on this thread if confined, for `'a`.
#[inline(always)]
pub(crate) unsafe fn erased<'a>(object: RawObject) -> &'a dyn Object {
    // SAFETY: `Opaque` is valid at any address, and this one is an object's (I1).
    unsafe { object.cast::<Opaque>().as_ref() }
}

/// The methods of every object.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// struct Dog;
///
/// let dog = new!(Dog {});
/// let (owner, watcher, id) = (dog.to_strong(), dog.to_weak(), dog.to_id());
/// assert!(id.downcast::<Dog>().is_some_and(|found| found.is_same(&owner)));
/// drop((dog, owner, id));
/// assert!(watcher.load().is_none());
/// ```
pub trait ObjectExt: Object {
    /// Retains the object.
    #[inline(always)]
    #[must_use]
    fn to_strong(&self) -> Strong<Self> {
        Strong::from_ref(self)
    }

    /// A weak handle, which is nil if the object has started to die.
    #[inline(always)]
    #[must_use]
    fn to_weak(&self) -> Weak<Self> {
        Weak::from(self)
    }

    /// Retains the object and forgets its class.
    #[inline]
    #[must_use]
    fn to_id(&self) -> Id {
        let owner = std::mem::ManuallyDrop::new(self.to_strong());
        // SAFETY: the reference just taken passes to the new handle (I2).
        unsafe { Strong::adopt(erased(raw::<Self>(&owner))) }
    }

    /// The object as a `T`, if that is its class or one of its superclasses.
    #[inline]
    fn downcast<T: Object>(&self) -> Option<&T> {
        let (object, wanted) = (raw(self), TypeId::of::<T>());
        // SAFETY: `self` is alive (I2), and each class in its chain may be read at its address
        // (I7).
        unsafe {
            let is_match = match object.kind() {
                Kind::Heap(class) => class.is_kind_of(wanted),
                Kind::Tagged(Tag::Text) => wanted == TypeId::of::<Text>(),
                Kind::Tagged(Tag::Number) => wanted == TypeId::of::<Number>(),
            };
            is_match.then(|| object.cast::<T>().as_ref())
        }
    }

    /// The name of the class that the object was made as.
    fn class_name(&self) -> &'static str {
        // SAFETY: `self` is alive (I2).
        unsafe { raw(self).class_name() }
    }

    /// Are the two the same object, whatever their types?
    #[inline]
    fn is_same(&self, other: &(impl ?Sized + AsObject)) -> bool {
        raw(self) == raw(other.as_object())
    }

    /// Attaches a value to this object under a key, or removes it with `None`.
    ///
    /// # Panics
    /// If this object is thread-safe and the value is confined, or if it is a `Text` or a `Number`.
    #[inline]
    #[track_caller]
    fn set_associated<V: ?Sized + Object, M>(
        &self,
        key: &'static AssociationKey<V>,
        value: impl Storable<Option<Strong<V>>, M>,
    ) {
        key.set(self, value.into_value());
    }

    /// The value attached under a key.
    #[inline]
    fn associated<V: ?Sized + Object>(&self, key: &'static AssociationKey<V>) -> Option<Strong<V>> {
        key.get(self)
    }

    /// Removes the values under every key, including those of other code.
    fn remove_all_associated(&self) {
        // SAFETY: `self` is alive (I2) and on a thread that may reach it (I3).
        unsafe { associations::remove_all(raw(self)) }
    }
}

impl<T: ?Sized + Object> ObjectExt for T {}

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

/// Writes `<Class 0x..>`.
pub(crate) fn describe<T: ?Sized + Object>(object: &T, f: &mut fmt::Formatter) -> fmt::Result {
    write!(f, "<{} {:#x}>", object.class_name().escape_debug(), raw(object).address())
}

impl fmt::Debug for dyn Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        describe(self, f)
    }
}

impl fmt::Debug for dyn Object + Send + Sync {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        describe(self, f)
    }
}
