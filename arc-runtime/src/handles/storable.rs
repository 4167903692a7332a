//! What a setter accepts, and the upcasts that it makes.
//!
//! The last parameter of each trait is inferred. It only keeps the impls from overlapping.

use std::mem::ManuallyDrop;

use super::object::{Object, erased, raw};
use super::strong::Strong;
use crate::class::{Class, base_of};

/// `Strong<T>` or `Option<Strong<T>>`: the type that a getter gives.
pub trait Reference: Sized + Clone + sealed::Sealed {
    /// The `T`.
    type Object: ?Sized + Object;

    /// Borrows the object, unless this is nil.
    fn object(&self) -> Option<&Self::Object>;
    /// Wraps a handle.
    fn from_strong(object: Strong<Self::Object>) -> Self;
    /// Nil, if the type has it.
    fn nil() -> Option<Self>;
}

mod sealed {
    use super::{Object, Strong};

    pub trait Sealed {}
    impl<T: ?Sized + Object> Sealed for Strong<T> {}
    impl<T: ?Sized + Object> Sealed for Option<Strong<T>> {}
}

impl<T: ?Sized + Object> Reference for Strong<T> {
    type Object = T;

    #[inline(always)]
    fn object(&self) -> Option<&T> {
        Some(self)
    }

    #[inline(always)]
    fn from_strong(object: Self) -> Self {
        object
    }

    #[inline(always)]
    fn nil() -> Option<Self> {
        None
    }
}

impl<T: ?Sized + Object> Reference for Option<Strong<T>> {
    type Object = T;

    #[inline(always)]
    fn object(&self) -> Option<&T> {
        self.as_deref()
    }

    #[inline(always)]
    fn from_strong(object: Strong<T>) -> Self {
        Some(object)
    }

    #[inline(always)]
    fn nil() -> Option<Self> {
        Some(None)
    }
}

/// The object is a `T` already.
pub struct Itself;
/// The object's base is a `T`.
pub struct ViaBase<M>(M);
/// The object implements the protocol `T`.
pub struct ViaProtocol;
/// The value is a `&S`.
pub struct Borrowed<M>(M);
/// The value is a `Strong<S>`.
pub struct Owned<M>(M);
/// The value is a `&Strong<S>`.
pub struct BorrowedHandle<M>(M);

/// A protocol object that `S` can be seen as.
///
/// # Safety
/// Only `#[ownership]` implements it; `adopt` gives its argument.
pub unsafe trait AdoptedBy<S: ?Sized> {
    /// Coerces.
    fn adopt(object: &S) -> &Self;
}

// SAFETY: a coercion keeps the address (I1).
unsafe impl<S: Object> AdoptedBy<S> for dyn Object {
    #[inline(always)]
    fn adopt(object: &S) -> &Self {
        object
    }
}

// SAFETY: a coercion keeps the address (I1).
unsafe impl<S: Object + Send + Sync> AdoptedBy<S> for dyn Object + Send + Sync {
    #[inline(always)]
    fn adopt(object: &S) -> &Self {
        object
    }
}

// SAFETY: a coercion keeps the address (I1).
unsafe impl AdoptedBy<dyn Object + Send + Sync> for dyn Object {
    #[inline(always)]
    fn adopt<'a>(object: &'a (dyn Object + Send + Sync + 'static)) -> &'a Self {
        object
    }
}

/// Sees any object as a `dyn Object`.
#[inline(always)]
pub fn as_any_object<S: ?Sized + Object>(object: &S) -> &dyn Object {
    // SAFETY: the result borrows from `object` (I2).
    unsafe { erased(raw(object)) }
}

/// An object that is also a `T`.
///
/// # Safety
/// `upcast` gives the same object.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `{T}`, a subclass of it, or an implementor of it"
)]
pub unsafe trait IsA<T: ?Sized, M>: Object {
    /// Sees it as a `T`.
    fn upcast(&self) -> &T;
}

// SAFETY: it is the identity (I1).
unsafe impl<T: ?Sized + Object> IsA<T, Itself> for T {
    #[inline(always)]
    fn upcast(&self) -> &T {
        self
    }
}

// SAFETY: a base is part of the same object (I1).
unsafe impl<S: Class<__Base: IsA<T, M>>, T, M> IsA<T, ViaBase<M>> for S {
    #[inline(always)]
    fn upcast(&self) -> &T {
        base_of(self).upcast()
    }
}

// SAFETY: `adopt` gives its argument (I1).
unsafe impl<S: ?Sized + Object, T: ?Sized + AdoptedBy<S>> IsA<T, ViaProtocol> for S {
    #[inline(always)]
    fn upcast(&self) -> &T {
        T::adopt(self)
    }
}

/// What a setter takes: `&T`, `Strong<T>` or `&Strong<T>`, of `T`, a subclass or an implementor;
/// and, where nil is allowed, `Option<Strong<T>>` or a bare `None`. `V` is the getter's type, and
/// `M` is always inferred.
///
/// ```
/// use arc_runtime::{Storable, prelude::*};
///
/// #[ownership]
/// struct Label {
///     #[__strong]
///     text: Option<Text>,
/// }
///
/// fn show<M>(label: &Label, text: impl Storable<Option<Strong<Text>>, M>) {
///     label.set_text(text.into_value());
/// }
///
/// let label = new!(Label { text: None });
/// show(&label, Text::new("hi"));
/// assert!(label.text().is_some());
/// show(&label, None);
/// assert!(label.text().is_none());
/// ```
#[diagnostic::on_unimplemented(
    message = "cannot store `{Self}` in a reference of type `{V}`",
    note = "pass `&T`, `Strong<T>` or `&Strong<T>`; a field declared as `Option<T>` also takes \
            `Option<Strong<T>>` or `None`",
    note = "for an `Option<&T>`, add `.map(Strong::from_ref)`"
)]
pub trait Storable<V: Reference, M> {
    /// Converts to the getter's type, retaining if need be.
    fn into_value(self) -> V;
    /// Borrows the object, unless this is nil.
    fn stored_object(&self) -> Option<&V::Object>;
}

#[diagnostic::do_not_recommend]
impl<S: ?Sized + IsA<V::Object, M>, V: Reference, M> Storable<V, Borrowed<M>> for &S {
    #[inline(always)]
    fn into_value(self) -> V {
        V::from_strong(Strong::from_ref(S::upcast(self)))
    }

    #[inline(always)]
    fn stored_object(&self) -> Option<&V::Object> {
        Some(S::upcast(self))
    }
}

#[diagnostic::do_not_recommend]
impl<S: ?Sized + IsA<V::Object, M>, V: Reference, M> Storable<V, BorrowedHandle<M>> for &Strong<S> {
    #[inline(always)]
    fn into_value(self) -> V {
        V::from_strong(Strong::from_ref(S::upcast(self)))
    }

    #[inline(always)]
    fn stored_object(&self) -> Option<&V::Object> {
        Some(S::upcast(self))
    }
}

#[diagnostic::do_not_recommend]
impl<S: ?Sized + IsA<V::Object, M>, V: Reference, M> Storable<V, Owned<M>> for Strong<S> {
    #[inline(always)]
    fn into_value(self) -> V {
        // SAFETY: the upcast is the same object, and takes over the handle's reference (I2).
        V::from_strong(unsafe { Strong::adopt(S::upcast(&ManuallyDrop::new(self))) })
    }

    #[inline(always)]
    fn stored_object(&self) -> Option<&V::Object> {
        Some(S::upcast(self))
    }
}

/// The only impl for an `Option`, which is why a bare `None` infers.
#[diagnostic::do_not_recommend]
impl<T: ?Sized + Object> Storable<Self, Itself> for Option<Strong<T>> {
    #[inline(always)]
    fn into_value(self) -> Self {
        self
    }

    #[inline(always)]
    fn stored_object(&self) -> Option<&T> {
        self.as_deref()
    }
}
