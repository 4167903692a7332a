//! The methods that every object has. They reach into every layer, and so sit above them all.

use crate::class::casts;
use crate::collections::association::AssociationKey;
use crate::handles::id::{AsObject, Id};
use crate::handles::object::{Object, erased, untyped};
use crate::handles::storable::Storable;
use crate::handles::strong::Strong;
use crate::handles::weak::Weak;
use crate::object::associations;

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
    #[doc(alias = "downgrade")]
    #[inline(always)]
    #[must_use]
    fn to_weak(&self) -> Weak<Self> {
        Weak::from(self)
    }

    /// Retains the object and forgets its class.
    #[inline]
    #[must_use]
    fn to_id(&self) -> Id {
        Strong::from_ref(erased(untyped(self)))
    }

    /// The object as a `T`, if that is its class, one of its superclasses, or the `dyn` type of a
    /// protocol that one of those lists in `conforms(..)`.
    #[inline]
    fn downcast<T: ?Sized + Object>(&self) -> Option<&T> {
        casts::downcast(untyped(self))
    }

    /// The name of the class that the object was made as.
    fn class_name(&self) -> &'static str {
        untyped(self).class_name()
    }

    /// Are the two the same object, whatever their types?
    #[inline]
    fn is_same(&self, other: &(impl ?Sized + AsObject)) -> bool {
        untyped(self) == untyped(other.as_object())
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
        associations::remove_all(untyped(self));
    }
}

impl<T: ?Sized + Object> ObjectExt for T {}
