//! Keeps `Text` and `Number` from where an object's death is what cleans up.
//!
//! A short one lives in its pointer, never dies, and is the same object as every equal one. Both
//! classes are refused at any length, so that a program does not work for some values only.

use std::any::TypeId;

use crate::handles::object::{Object, untyped};
use crate::object::reference::Form;
use crate::values::number::Number;
use crate::values::text::Text;

/// Any object type but `Text` and `Number`, which a weak collection cannot hold.
///
/// It holds for every object type, in exactly one way unless it is one of those two. For them the
/// compiler cannot infer `Why`, and its error shows the lines below. A bound that they simply
/// lacked would have to be repeated by all generic code.
pub trait Mortal<Why> {}

pub struct ShortOnesNeverDie;

impl<T: ?Sized + Object> Mortal<()> for T {}
impl Mortal<ShortOnesNeverDie> for Text {}
impl Mortal<ShortOnesNeverDie> for Number {}

#[diagnostic::on_unimplemented(
    message = "a `Text` or a `Number` cannot own associations",
    label = "a short one never dies, and every equal one would share them",
    note = "keep it in a field of a class, and associate with that"
)]
pub trait OwnedByValueObject {}

macro_rules! refuse_associations {
    ($($class:ty),*) => {$(
        impl $class {
            /// Hides [`ObjectExt::set_associated`](crate::ObjectExt::set_associated), and cannot be called.
            #[doc(hidden)]
            pub fn set_associated<K>(&self, _key: impl OwnedByValueObject, _value: K) {}
        }
    )*};
}

refuse_associations!(Text, Number);

/// The same refusal, where the type does not tell. `role` completes "cannot ..".
#[inline]
#[track_caller]
pub(super) fn assert_mortal(object: &(impl ?Sized + Object), role: &str) {
    let object = untyped(object);
    if object.is_known_heap_object() {
        return;
    }
    let values = [TypeId::of::<Text>(), TypeId::of::<Number>()];
    assert!(
        matches!(object.form(), Form::Heap(class) if !values.contains(&class.type_id)),
        "a `{}` cannot {role}, because a short one never dies; keep it in a field of a class, \
         and use that",
        object.class_name()
    );
}
