//! A `#[var]` field: plain data that changes through `&self`.
//!
//! It never lends its value. A `Clone`, a `Drop` or an operator runs on a value that the field has
//! let go of or shares, so it may come back to the field, or panic.

mod attempt;
pub(crate) mod storage;

use std::any::{Any, type_name};
use std::borrow::Borrow;
use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};

use self::storage::{Compound, Storage};
use super::threading::Stamp;

/// What a `#[var]` field really is. Read it with its getter.
pub struct Var<T, S: Storage<T>>(
    S::Cell,
    /// Comes last, so that the compiler knows a class to be sized before it has chosen `S`.
    PhantomData<fn() -> T>,
);

// A store is one step, so a panic cannot leave a field half changed.
impl<T, S: Storage<T>> UnwindSafe for Var<T, S> {}
impl<T, S: Storage<T>> RefUnwindSafe for Var<T, S> {}

impl<T, S: Storage<T>> Var<T, S> {
    /// Makes the field of a new object.
    #[inline(always)]
    pub fn new(value: T, stamp: Stamp) -> Self {
        Self(S::cell(value, stamp), PhantomData)
    }

    /// The getter.
    #[inline(always)]
    pub fn load(this: &Self) -> T
    where
        T: Clone,
    {
        S::into_value(S::snapshot(&this.0))
    }

    /// The setter: stores the new value, then drops the old one.
    #[inline(always)]
    pub fn store(this: &Self, value: T) {
        S::replace(&this.0, value);
    }

    /// Calls `read` with the present value, which later stores leave alone.
    #[inline]
    pub fn with<R>(this: &Self, read: impl FnOnce(&T) -> R) -> R {
        read(S::snapshot(&this.0).borrow())
    }

    #[inline(always)]
    pub(crate) fn replace(this: &Self, value: T) -> T
    where
        T: Clone,
    {
        S::into_value(S::replace(&this.0, value))
    }

    /// A compound assignment. It gives the old value.
    #[inline(always)]
    pub(crate) fn fetch_update<R>(this: &Self, operand: R, operator: impl Fn(&mut T, R)) -> T
    where
        T: Clone,
        S: Compound<T, R>,
    {
        S::into_value(S::update(&this.0, operand, operator))
    }

    /// A compound assignment.
    #[inline(always)]
    pub(crate) fn update<R>(this: &Self, operand: R, operator: impl Fn(&mut T, R))
    where
        T: 'static,
        S: Compound<T, R>,
    {
        if const { std::mem::needs_drop::<T>() }
            && let Some(mut suffix) = empty_suffix::<T, R>()
        {
            operator(&mut suffix, operand);
            return S::append(&this.0, &suffix);
        }
        S::update(&this.0, operand, operator);
    }
}

/// An empty string, if the operator can only be std's `String += &str`. That one works in place,
/// since a copy for each append would make a loop of them quadratic.
#[inline]
fn empty_suffix<T: 'static, R>() -> Option<T> {
    let mut empty = Some(String::new());
    let empty = (&mut empty as &mut dyn Any).downcast_mut::<Option<T>>()?;
    let operands = [type_name::<&str>(), type_name::<&String>()];
    empty.take_if(|_| operands.contains(&type_name::<R>()))
}
