//! `Eq`, `Hash` and `Debug` for an object whose class is not known, which make an `Id` a key.
//!
//! Each object has one [`Sameness`], and objects whose kinds of it differ are never equal.

use std::any::TypeId;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ptr::NonNull;

use super::Class;
use super::casts::downcast;
use crate::handles::object::{Object, describe, untyped};
use crate::object::behaviour::Equality;
use crate::object::erased::ErasedFn;
use crate::object::reference::{Form, ObjectRef};
use crate::values::number::Number;
use crate::values::text::Text;

type Compare = unsafe fn(NonNull<u8>, NonNull<u8>) -> bool;
type Feed = unsafe fn(NonNull<u8>, &mut dyn Hasher);

impl Equality {
    /// That of a `hashable` class.
    #[must_use]
    pub const fn of<C: Class + Eq + Hash>() -> Self {
        let hash: fn(&C, &mut dyn Hasher) = |object, mut state| object.hash(&mut state);
        Self { eq: ErasedFn::new::<fn(&C, &C) -> bool>(C::eq), hash: ErasedFn::new(hash) }
    }
}

/// What an object is compared by.
enum Sameness<'a> {
    Text(&'a Text),
    Number(&'a Number),
    /// The nearest `hashable` class of its lineage.
    Class(TypeId, &'static Equality),
    Identity,
}

impl<'a> Sameness<'a> {
    fn of(object: ObjectRef<'a>) -> Self {
        let by_class = || {
            let Form::Heap(class) = object.form() else { return None };
            class
                .lineage()
                .find_map(|class| Some(Self::Class(class.type_id, class.behaviour.equality?)))
        };
        downcast(object)
            .map(Self::Text)
            .or_else(|| downcast(object).map(Self::Number))
            .or_else(by_class)
            .unwrap_or(Self::Identity)
    }
}

fn are_equal(left: ObjectRef<'_>, right: ObjectRef<'_>) -> bool {
    left == right
        || match (Sameness::of(left), Sameness::of(right)) {
            (Sameness::Text(left), Sameness::Text(right)) => left == right,
            (Sameness::Number(left), Sameness::Number(right)) => left == right,
            (Sameness::Class(class, equality), Sameness::Class(other, _)) if class == other => {
                // SAFETY: both lineages have the class that lists the function (I7).
                unsafe { equality.eq.typed::<Compare>()(left.cast(), right.cast()) }
            }
            _ => false,
        }
}

fn hash(object: ObjectRef<'_>, state: &mut impl Hasher) {
    match Sameness::of(object) {
        Sameness::Text(text) => text.hash(state),
        Sameness::Number(number) => number.hash(state),
        // SAFETY: the object's lineage has the class that lists the function (I7).
        Sameness::Class(_, equality) => unsafe {
            equality.hash.typed::<Feed>()(object.cast(), state);
        },
        Sameness::Identity => object.address().hash(state),
    }
}

macro_rules! impl_for_any_object {
    ($($any:ty),*) => {$(
        /// `Text` and `Number` go by value, a `hashable` class by its own `Eq`, and all else by
        /// identity.
        impl PartialEq for $any {
            fn eq(&self, other: &Self) -> bool {
                are_equal(untyped(self), untyped(other))
            }
        }

        impl Eq for $any {}

        impl Hash for $any {
            fn hash<H: Hasher>(&self, state: &mut H) {
                hash(untyped(self), state);
            }
        }

        impl fmt::Debug for $any {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                match Sameness::of(untyped(self)) {
                    Sameness::Text(text) => text.fmt(f),
                    Sameness::Number(number) => number.fmt(f),
                    Sameness::Class(..) | Sameness::Identity => describe(self, f),
                }
            }
        }
    )*};
}

impl_for_any_object!(dyn Object, dyn Object + Send + Sync);
