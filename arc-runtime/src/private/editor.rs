//! What the macros show to rust-analyzer alone. No compiled code names any of it.

use std::marker::PhantomData;
use std::ops::Deref;

/// A reference whose type also has a `U`, which the editor is not meant to know.
pub struct Unsure<'a, T: ?Sized, U>(&'a T, PhantomData<U>);

impl<T: ?Sized, U> Deref for Unsure<'_, T, U> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

/// Wraps a reference.
pub fn unsure<T: ?Sized, U>(object: &T) -> Unsure<'_, T, U> {
    Unsure(object, PhantomData)
}

/// Stands for an object, in code that never runs.
#[must_use]
pub fn any_instance<T>() -> &'static T {
    unreachable!("only an editor sees a call of this")
}
