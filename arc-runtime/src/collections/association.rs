//! Typed keys for associated objects.
//!
//! A key stores and loads one type only, which is what lets the side table keep its values untyped.

use std::fmt;
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU8;

use super::mortal::assert_mortal;
use crate::handles::object::{Object, untyped};
use crate::handles::strong::Strong;
use crate::object::associations::{self, Hold};
use crate::platform::flat::PointerWords;
use crate::values::copying::{Copying, copy_keeping_class};

/// The key under which an object can carry a `V`. It must be a `static`: its address is its
/// identity. The owner's values are released after its fields.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// struct Button;
///
/// static TOOLTIP: AssociationKey<Text> = AssociationKey::strong();
///
/// let button = new!(Button {});
/// button.set_associated(&TOOLTIP, Text::new("Saves the document"));
/// assert_eq!(button.associated(&TOOLTIP).unwrap().to_string(), "Saves the document");
/// button.set_associated(&TOOLTIP, None);
/// assert!(button.associated(&TOOLTIP).is_none());
/// ```
///
/// A [`Text`](crate::Text) or a [`Number`](crate::Number) cannot be the owner, since a short one
/// never dies.
///
/// ```compile_fail,E0277
/// use arc_runtime::prelude::*;
///
/// static UNIT: AssociationKey<Text> = AssociationKey::strong();
///
/// Number::new(5).set_associated(&UNIT, Text::new("metres"));
/// ```
#[doc(alias("objc_setAssociatedObject", "objc_getAssociatedObject"))]
pub struct AssociationKey<V: ?Sized + Object> {
    policy: Policy<V>,
    /// Being mutable stops two keys from being merged, and a `const` from passing for a `static`.
    _identity: AtomicU8,
    _invariant: PhantomData<fn(&V) -> &V>,
}

enum Policy<V: ?Sized + Object> {
    Strong,
    Weak,
    Copied(fn(&V) -> Strong<V>),
}

impl<V: ?Sized + Object> AssociationKey<V> {
    /// The owner retains the value.
    #[must_use]
    pub const fn strong() -> Self {
        Self::new(Policy::Strong)
    }

    /// The owner holds the value weakly.
    #[must_use]
    pub const fn weak() -> Self {
        Self::new(Policy::Weak)
    }

    /// The owner keeps a copy of the value.
    #[must_use]
    pub const fn copied() -> Self
    where
        V: Copying,
    {
        Self::new(Policy::Copied(copy_keeping_class))
    }

    const fn new(policy: Policy<V>) -> Self {
        Self { policy, _identity: AtomicU8::new(0), _invariant: PhantomData }
    }

    #[inline]
    fn id(&'static self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    #[inline]
    #[track_caller]
    pub(crate) fn set(&'static self, owner: &(impl ?Sized + Object), value: Option<Strong<V>>) {
        assert_mortal(owner, "own associations");
        let value = match self.policy {
            Policy::Copied(copy) => value.as_deref().map(copy),
            _ => value,
        };
        let Some(value) = value else { return associations::remove(untyped(owner), self.id()) };
        // SAFETY: a raw pointer has no padding (I1).
        let typed = unsafe { PointerWords::of(Strong::as_ptr(&value)) };
        let hold = if let Policy::Weak = self.policy { Hold::Weakly } else { Hold::Strongly };
        let value = Strong::into_untyped(value);
        // SAFETY: `typed` has just been given the value's pointer, as this key's type (I7).
        let stored = unsafe { associations::set(untyped(owner), self.id(), value, hold, typed) };
        if let Err(refusal) = stored {
            panic!("{refusal}");
        }
    }

    #[inline]
    pub(crate) fn get(&'static self, owner: &(impl ?Sized + Object)) -> Option<Strong<V>> {
        let (value, typed) = associations::get(untyped(owner), self.id())?;
        value.into_pointer();
        // SAFETY: only this key, which is invariant in `V`, stores under its address (I7), and the
        // handle takes the reference that `get` made (I2).
        Some(unsafe { Strong::from_non_null(*typed.into_pointer::<NonNull<V>>()) })
    }
}

impl<V: ?Sized + Object> fmt::Debug for AssociationKey<V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.policy {
            Policy::Strong => "AssociationKey::strong()",
            Policy::Weak => "AssociationKey::weak()",
            Policy::Copied(_) => "AssociationKey::copied()",
        })
    }
}
