//! What a struct literal of a class becomes.

use crate::class::allocated::{Alloc, Allocated};
use crate::class::{Class, Fields};
use crate::handles::strong::Strong;

/// A literal or `new!`. The fields are evaluated first, so an early return allocates nothing.
#[inline]
#[track_caller]
pub fn alloc_init<T: Class>(fields: Fields<T>) -> <Fields<T> as Makes<T>>::Handle {
    Allocated::init(T::alloc(), fields)
}

/// Spells `Strong<T>` in a way that makes rustc report a `T` that is no class before it reads the
/// literal, of which it could say only that it is no struct.
pub trait Makes<T> {
    /// `Strong<T>`.
    type Handle;
}

impl<F, T: Class> Makes<T> for F {
    type Handle = Strong<T>;
}

/// The fields of a class that derives `Default`.
#[diagnostic::on_unimplemented(
    message = "this class has no default values",
    label = "write `#[derive(Default)]` below its `#[ownership]`",
    note = "to default only the fields of a base class, write `..Base {{ ..Default::default() }}`"
)]
pub trait DefaultFields {
    /// The `..Default::default()` of a literal.
    fn rest() -> Self;
}

#[diagnostic::do_not_recommend]
impl<F: Default> DefaultFields for F {
    #[inline(always)]
    fn rest() -> Self {
        Self::default()
    }
}

/// The fields of a base class, for which a literal has a `V` after its `..`.
#[diagnostic::on_unimplemented(
    message = "`..` in a class's literal takes the fields of its base class, and not a `{V}`",
    label = "write `..Base {{ field: value }}`, or call a function that returns `Fields<Base>`",
    note = "an object holds its base within itself, so it cannot be made from another object"
)]
pub trait BaseFields<V> {
    /// Gives its argument.
    fn given(value: V) -> Self;
}

#[diagnostic::do_not_recommend]
impl<F> BaseFields<F> for F {
    #[inline(always)]
    fn given(value: F) -> F {
        value
    }
}
