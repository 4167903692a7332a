//! How a class lists its fields for teardown: where each is, and how it ends.
//!
//! The places follow from the types, by the rule of `repr(C)`. Only a struct that another macro may
//! have changed is measured, which takes longer to compile.

use std::alloc::Layout;

use super::{Class, Inherited};
use crate::object::descriptor::{Ending, Member};
use crate::object::teardown::link::{EndingOf, Link, NotALink, Place};

/// A field that has yet to be given its place.
#[derive(Clone, Copy)]
pub struct Unplaced(Layout, Ending);

/// A field of any type.
#[must_use]
#[expect(clippy::needless_pass_by_value, reason = "it is a constant")]
pub const fn member<F>(ending: EndingOf<F>) -> Unplaced {
    Unplaced(Layout::new::<F>(), ending.0)
}

/// A field that is known to be a link.
#[must_use]
pub const fn link<F: Link>() -> Unplaced {
    member(EndingOf::<F>::THIS)
}

/// A field that is known not to be one.
#[must_use]
pub const fn leaf<F>() -> Unplaced {
    member::<F>(NotALink::THIS)
}

/// Places all the fields of `T` after its base.
///
/// # Panics
/// At compile time, unless they fill the struct.
#[must_use]
pub const fn lay_out<T: Class, const N: usize>(fields: [Unplaced; N]) -> [Member; N] {
    let mut members = [Member { offset: 0, ending: Ending::Nothing }; N];
    let (mut end, mut index) = (size_of::<T::__Base>(), 0);
    while index < N {
        let Unplaced(layout, ending) = fields[index];
        let offset = end.next_multiple_of(layout.align());
        members[index] = Member { offset, ending };
        (end, index) = (offset + layout.size(), index + 1);
    }
    assert!(end.next_multiple_of(align_of::<T>()) == size_of::<T>(), "a field is not listed");
    idle_last(members)
}

/// Takes the fields of `T` as they were measured.
///
/// # Panics
/// At compile time, unless the struct still starts with its base.
#[must_use]
#[expect(clippy::needless_pass_by_value, reason = "it is a constant")]
pub const fn after_base<T: Class, const N: usize>(
    base: Place<Inherited<T::__Base>>,
    members: [Member; N],
) -> [Member; N] {
    assert!(
        base.0 == 0,
        "another macro moved the header of this class; put it above `#[ownership]`"
    );
    idle_last(members)
}

/// Moves the members that end with nothing to do behind the others, which keep their order.
const fn idle_last<const N: usize>(mut members: [Member; N]) -> [Member; N] {
    let (mut kept, mut index) = (0, 0);
    while index < N {
        if !matches!(members[index].ending, Ending::Nothing) {
            members.swap(kept, index);
            kept += 1;
        }
        index += 1;
    }
    members
}

/// Cuts those off, so that teardown does not visit them.
pub(super) const fn with_an_ending(mut members: &[Member]) -> &[Member] {
    while let [rest @ .., Member { ending: Ending::Nothing, .. }] = members {
        members = rest;
    }
    members
}
