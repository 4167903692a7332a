//! The one conversion from a reference or a handle to an owning handle, and the upcasts that it
//! makes. Setters, literals, qualified `let`s and capture lists all go through it.
//!
//! The last parameter of each trait is inferred. It names the route that was taken, which keeps the
//! impls from overlapping.

use std::mem::ManuallyDrop;

use super::object::{Object, Opaque, erased, untyped};
use super::strong::Strong;
use crate::object::count::field_lock::Pointer;
use crate::object::teardown::link::Link;

/// `Strong<T>` or `Option<Strong<T>>`: the type that a getter gives.
pub trait OwningHandle: Clone + Link + Pointer + sealed::Sealed {
    /// The `T`.
    type Object: ?Sized + Object;

    /// Borrows the object, unless this is nil.
    fn object(&self) -> Option<&Self::Object>;
    /// The object's address, or zero for nil. It does not look at the object.
    fn address(&self) -> usize;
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

impl<T: ?Sized + Object> OwningHandle for Strong<T> {
    type Object = T;

    #[inline(always)]
    fn object(&self) -> Option<&T> {
        Some(self)
    }

    #[inline(always)]
    fn address(&self) -> usize {
        Self::as_ptr(self).addr()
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

impl<T: ?Sized + Object> OwningHandle for Option<Strong<T>> {
    type Object = T;

    #[inline(always)]
    fn object(&self) -> Option<&T> {
        if let Some(object) = self { Some(object) } else { None }
    }

    #[inline(always)]
    fn address(&self) -> usize {
        if let Some(object) = self { object.address() } else { 0 }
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

// SAFETY: it is a pointer that is never null (I1).
unsafe impl<T: ?Sized + Object> Pointer for Strong<T> {
    #[inline(always)]
    fn is_null(&self) -> bool {
        false
    }
}

// SAFETY: `Some` is a pointer, and `None` is its null, which the assertion below checks (I1).
unsafe impl<T: ?Sized + Object> Pointer for Option<Strong<T>> {
    #[inline(always)]
    fn is_null(&self) -> bool {
        matches!(self, None)
    }
}

// SAFETY: the compiler refuses a constant that is not a valid value (I1).
const _: () =
    assert!(unsafe { std::mem::zeroed::<Option<std::ptr::NonNull<dyn Object>>>() }.is_none());

/// The object is a `T` already.
pub struct Itself;
/// The object's base is a `T`.
pub struct ViaBase<M>(M);
/// The object, or an ancestor, implements the protocol `T`.
pub struct ViaProtocol<M>(M);
/// The value is a `&S`.
pub struct Borrowed<M>(M);
/// The value is a `Strong<S>`.
pub struct Owned<M>(M);
/// The value is a borrow of something else that can be stored, such as a `&Strong<S>`.
pub struct BorrowedHandle<M>(M);
/// The value is an `Option` of something that is never nil.
pub struct Optional<M>(M);

/// A route with no upcast. It gives the result's type to a conversion that has no field to ask.
pub trait Exact {
    /// `Strong<T>`, or an `Option` of it if the value may be nil.
    type Value<T: ?Sized + Object>: OwningHandle<Object = T>;
}

impl Exact for Borrowed<Itself> {
    type Value<T: ?Sized + Object> = Strong<T>;
}

impl Exact for Owned<Itself> {
    type Value<T: ?Sized + Object> = Strong<T>;
}

impl<M: Exact> Exact for BorrowedHandle<M> {
    type Value<T: ?Sized + Object> = M::Value<T>;
}

impl<M: Exact> Exact for Optional<M> {
    type Value<T: ?Sized + Object> = Option<Strong<T>>;
}

/// A protocol object that `S` can be seen as.
///
/// # Safety
/// Only `#[ownership]` implements it; `adopt` gives its argument.
pub unsafe trait AdoptedBy<S: ?Sized> {
    /// Coerces.
    fn adopt(object: &S) -> &Self;
}

/// The `dyn` type of a protocol, or of any object.
pub trait Protocol {}

impl Protocol for dyn Object {}
impl Protocol for dyn Object + Send + Sync {}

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
    erased(untyped(object))
}

/// Sees any thread-safe object as one of no known class.
#[inline(always)]
pub fn as_any_atomic_object<S: ?Sized + Object + Send + Sync>(
    object: &S,
) -> &(dyn Object + Send + Sync) {
    // SAFETY: `Opaque` is valid at any address, and this one is a live, thread-safe object's (I3).
    unsafe { untyped(object).cast::<Opaque>().as_ref() }
}

/// An object that is also a `T`: `T` is its class, an ancestor, a protocol that one of those
/// implements, or `dyn Object`. `M` is inferred.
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

/// An object whose class, or an ancestor of it, implements the protocol `T`.
///
/// # Safety
/// `as_protocol` gives the same object.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `{T}`, a subclass of it, or an implementor of it"
)]
pub unsafe trait Adopts<T: ?Sized, M> {
    /// Sees it as a `T`.
    fn as_protocol(&self) -> &T;
}

// SAFETY: `adopt` gives its argument (I1).
unsafe impl<S: ?Sized, T: ?Sized + AdoptedBy<S>> Adopts<T, Itself> for S {
    #[inline(always)]
    fn as_protocol(&self) -> &T {
        T::adopt(self)
    }
}

/// Settles a route that is still open on the class's own impl, which it is if an ancestor has one
/// too. As a bound of its own it is worked on after the bounds before it, unlike a bare `Hint`.
pub trait OwnImplWins {}

impl<M> OwnImplWins for (M,) where Hint<M, Itself>: Sized {}

// SAFETY: `as_protocol` gives the same object (I1).
unsafe impl<S: ?Sized + Object, T: ?Sized + Protocol, M> IsA<T, ViaProtocol<M>> for S
where
    S: Adopts<T, M>,
    (M,): OwnImplWins,
{
    #[inline(always)]
    fn upcast(&self) -> &T {
        self.as_protocol()
    }
}

/// What a setter takes: a reference or a handle to the object, which may be of a subclass or an
/// implementor. Where nil is allowed, it also takes an `Option` of one, or a bare `None`. `V` is
/// the getter's type, and `M` is always inferred.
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
            an `Option` of one, or `None`"
)]
pub trait Storable<V, M> {
    /// Converts to the getter's type, retaining if need be.
    fn into_value(self) -> V;
    /// Borrows the object, unless this is nil.
    // On the trait, this bound would repeat the error for a field whose type is not an object.
    #[doc(hidden)]
    fn stored_object(&self) -> Option<&V::Object>
    where
        V: OwningHandle;
}

#[diagnostic::do_not_recommend]
impl<S: ?Sized + IsA<V::Object, M>, V: OwningHandle, M> Storable<V, Borrowed<M>> for &S {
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
impl<H: Storable<V, M> + Clone, V: OwningHandle, M> Storable<V, BorrowedHandle<M>> for &H {
    #[inline(always)]
    fn into_value(self) -> V {
        H::clone(self).into_value()
    }

    #[inline(always)]
    fn stored_object(&self) -> Option<&V::Object> {
        H::stored_object(self)
    }
}

#[diagnostic::do_not_recommend]
impl<S: ?Sized + IsA<V::Object, M>, V: OwningHandle, M> Storable<V, Owned<M>> for Strong<S> {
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

/// A value that has the field's type already, so that the compiler has no route to search for.
pub(crate) struct Converted<V>(pub(crate) V);

#[diagnostic::do_not_recommend]
impl<V: OwningHandle> Storable<V, Itself> for Converted<V> {
    #[inline(always)]
    fn into_value(self) -> V {
        self.0
    }

    #[inline(always)]
    fn stored_object(&self) -> Option<&V::Object> {
        self.0.object()
    }
}

/// Always `()`. Working that out makes an unknown `S` a `Usual`, which is how a bare `None` infers:
/// the compiler takes an associated type from a trait object before it looks at impls.
///
/// The unstable `-Znext-solver` has no such preference, and asks for the type of a bare `None`.
type Hint<S, Usual> = <dyn DefaultsTo<Usual, Holds = ()> as DefaultsTo<S>>::Holds;

/// See `Hint`.
pub trait DefaultsTo<S> {
    /// Always `()`.
    type Holds;
}

impl<Any: ?Sized, S> DefaultsTo<S> for Any {
    type Holds = ();
}

#[diagnostic::do_not_recommend]
impl<S, T: ?Sized + Object, M> Storable<Option<Strong<T>>, Optional<M>> for Option<S>
where
    Hint<S, Strong<T>>: Sized,
    S: Storable<Strong<T>, M>,
{
    #[inline(always)]
    fn into_value(self) -> Option<Strong<T>> {
        if let Some(value) = self { Some(value.into_value()) } else { None }
    }

    #[inline(always)]
    fn stored_object(&self) -> Option<&<Option<Strong<T>> as OwningHandle>::Object> {
        if let Some(value) = self { value.stored_object() } else { None }
    }
}
