//! Casts up and down a hierarchy, and to the protocols that a class `conforms` to.
//!
//! Every cast gives the object that it was given, so a handle's count can pass through one (I2).

use std::any::TypeId;
use std::mem::{self, ManuallyDrop};
use std::ptr::NonNull;

use super::Class;
use crate::handles::object::{Object, Opaque, is_thin, untyped};
use crate::handles::storable::{AdoptedBy, IsA};
use crate::handles::strong::Strong;
use crate::object::behaviour::Conformance;
use crate::object::erased::ErasedFn;
use crate::object::reference::{Form, ObjectRef};
use crate::object::tagged::Tag;
use crate::values::number::Number;
use crate::values::text::Text;

type Cast<P> = unsafe fn(NonNull<u8>) -> NonNull<P>;

impl Conformance {
    /// That of the class `C` to the protocol whose `dyn` type is `P`.
    #[must_use]
    pub const fn new<C: Class, P: ?Sized + AdoptedBy<C> + 'static>() -> Self {
        Self::of_any::<C, P>()
    }

    const fn of_any<C, P: ?Sized + AdoptedBy<C> + 'static>() -> Self {
        Self { protocol: TypeId::of::<P>(), cast: ErasedFn::new::<fn(&C) -> &P>(P::adopt) }
    }
}

/// What every object is, and then what every thread-safe one is.
const UNIVERSAL: &[Conformance; 2] = &[
    Conformance::of_any::<Opaque, dyn Object>(),
    Conformance::of_any::<Opaque, dyn Object + Send + Sync>(),
];

#[inline]
pub(crate) fn downcast<T: ?Sized + Object>(object: ObjectRef<'_>) -> Option<&T> {
    let (wanted, pointer) = (TypeId::of::<T>(), object.cast::<u8>());
    if !is_thin::<T>() {
        let cast = conformance(object, wanted)?.cast;
        // SAFETY: it is a cast to `T`, which the object's lineage lists or any object allows (I7).
        return Some(unsafe { cast.typed::<Cast<T>>()(pointer).as_ref() });
    }
    let is_match = match object.form() {
        Form::Heap(class) => class.is_kind_of(wanted),
        Form::Tagged(Tag::Text) => wanted == TypeId::of::<Text>(),
        Form::Tagged(Tag::Number) => wanted == TypeId::of::<Number>(),
    };
    // SAFETY: a `&T` is one word, and each class of the lineage may be read at that address (I7).
    is_match.then(|| unsafe { mem::transmute_copy::<NonNull<u8>, &T>(&pointer) })
}

fn conformance(object: ObjectRef<'_>, protocol: TypeId) -> Option<&'static Conformance> {
    let is_wanted = |conformance: &&Conformance| conformance.protocol == protocol;
    if let Form::Heap(class) = object.form()
        && let Some(nearest) =
            class.lineage().find_map(|class| class.behaviour.conformances.iter().find(is_wanted))
    {
        return Some(nearest);
    }
    UNIVERSAL[..=usize::from(object.is_thread_safe())].iter().find(is_wanted)
}

impl<T: ?Sized + Object> Strong<T> {
    /// Turns the handle into one of another type, as [`downcast`](crate::ObjectExt::downcast) does
    /// a reference. The count does not change.
    ///
    /// ```
    /// use arc_runtime::prelude::*;
    ///
    /// let anything = Strong::downcast::<Text>(Number::new(7).to_id()).unwrap_err();
    /// assert_eq!(Strong::downcast::<Number>(anything).unwrap().as_i64(), 7);
    /// ```
    ///
    /// # Errors
    /// Gives the handle back if the object is not a `U`.
    #[inline]
    pub fn downcast<U: ?Sized + Object>(this: Self) -> Result<Strong<U>, Self> {
        let this = ManuallyDrop::new(this);
        match downcast(untyped::<T>(&this)) {
            // SAFETY: it is the same object, and takes over the handle's reference (I2).
            Some(object) => Ok(unsafe { Strong::adopt(object) }),
            None => Err(ManuallyDrop::into_inner(this)),
        }
    }
}

/// Gives every object `upcast`. `M` is always inferred.
pub trait Upcast<M>: Object {
    /// Retains the object as an ancestor, as a protocol that it or an ancestor implements, as a
    /// protocol's supertrait, or as an [`Id`](crate::Id) or an [`AtomicId`](crate::AtomicId).
    ///
    /// ```
    /// use arc_runtime::prelude::*;
    ///
    /// #[ownership]
    /// struct View;
    /// #[ownership(extends = View)]
    /// struct Button;
    ///
    /// let button = new!(Button { ..View {} });
    /// let view: Strong<View> = button.upcast();
    /// assert_eq!(view.class_name(), "Button");
    /// ```
    #[inline(always)]
    #[must_use]
    fn upcast<T: ?Sized + Object>(&self) -> Strong<T>
    where
        Self: IsA<T, M>,
    {
        Strong::from_ref(IsA::upcast(self))
    }
}

impl<S: ?Sized + Object, M> Upcast<M> for S {}
