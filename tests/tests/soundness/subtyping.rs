//! Handles are covariant, and two `'static` types can still be subtype and supertype.

use std::cell::Cell;

use arc_runtime::prelude::*;

type General = for<'a> fn(&'a u8) -> u8;
type Special = fn(&'static u8) -> u8;

#[ownership]
struct Fixed<T> {
    value: T,
}

#[ownership(extends = Fixed<T>)]
struct Changing<T> {
    cell: Cell<T>,
}

#[ownership]
impl<T: 'static> Fixed<T> {
    fn fields(value: T) -> Fields<Self> {
        Self { value }
    }
}

#[test]
fn a_downcast_finds_only_the_type_that_the_object_was_made_as() {
    let read: General = |byte| *byte;
    let made = new!(Changing::<General> { cell: Cell::new(read), ..Fixed::fields(read) });
    let base: Strong<Fixed<General>> = Strong::from_ref(&made);
    let weakened: Strong<Fixed<Special>> = base;
    assert_eq!((weakened.value)(&1), 1);
    // Through this one, a `Special` could be stored where a `General` is expected.
    assert!(weakened.downcast::<Changing<Special>>().is_none());
    assert_eq!(weakened.downcast::<Changing<General>>().unwrap().cell.get()(&2), 2);
}

#[ownership]
impl<T: 'static> Fixed<T> {
    #[overridable]
    fn apply(&self, _function: T) -> &'static str {
        "base"
    }
}

#[ownership(extends = Fixed<General>)]
struct Overrider;

#[ownership]
impl Overrider {
    #[overrides]
    fn apply(&self, _function: General) -> &'static str {
        "override"
    }
}

#[test]
fn an_override_answers_only_for_the_type_that_it_extends() {
    let made = new!(Overrider { ..Fixed::<General>::fields(|byte| *byte) });
    let base: Strong<Fixed<General>> = Strong::from_ref(&made);
    assert_eq!(base.apply(|byte| *byte), "override");
    let weakened: Strong<Fixed<Special>> = base;
    // The override could call this `Special` with a short borrow.
    assert_eq!(weakened.apply(|byte| *byte), "base");
}
