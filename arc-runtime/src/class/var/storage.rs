//! The four ways to keep a `#[var]`: confined or atomic, and in place or counted.
//!
//! A `Copy` value is read by copying its bytes, so it lives in the object. Any other is read by its
//! `Clone`, which may store into the field, so it lives behind a count that a reader can hold.

use std::any::Any;
use std::borrow::Borrow;
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use super::attempt;
use crate::class::threading::{Atomic, Confined, Stamp};
use crate::object::count::state_lock::StateLock;

/// Names one of the four.
pub struct Kept<M, const IS_COPY: bool>(PhantomData<M>);

/// Tells whether a type is `Copy`. The inherent constant, which needs its impl's bound, beats that
/// of [`NotCopy`].
pub struct CopyProbe<T>(PhantomData<T>);

impl<T: Copy> CopyProbe<T> {
    /// It is.
    pub const IS_COPY: bool = true;
}

/// The answer for every other type.
pub trait NotCopy {
    /// It is not.
    const IS_COPY: bool = false;
}

impl<T> NotCopy for CopyProbe<T> {}

/// A way to keep a `T`.
pub trait Storage<T> {
    /// What the object holds.
    type Cell;
    /// A value that the cell had.
    type Snapshot: Borrow<T>;

    /// Makes a field.
    fn cell(value: T, stamp: Stamp) -> Self::Cell;
    /// Reads, and runs no user code.
    fn snapshot(cell: &Self::Cell) -> Self::Snapshot;
    /// Stores, and gives the old value for the caller to drop.
    fn replace(cell: &Self::Cell, value: T) -> Self::Snapshot;
    /// Clones, unless nothing else has the value.
    fn into_value(snapshot: Self::Snapshot) -> T
    where
        T: Clone;
    /// Appends, if `T` is `String`.
    fn append(_cell: &Self::Cell, _suffix: &dyn Any)
    where
        T: 'static,
    {
    }
}

/// A way to apply a compound operator whose right-hand side is an `R`.
pub trait Compound<T, R>: Storage<T> {
    /// Applies it to a copy, stores that, and gives the old value.
    fn update(cell: &Self::Cell, operand: R, operator: impl Fn(&mut T, R)) -> Self::Snapshot;
}

impl<T: Copy> Storage<T> for Kept<Confined, true> {
    type Cell = Cell<T>;
    type Snapshot = T;

    #[inline(always)]
    fn cell(value: T, _: Stamp) -> Cell<T> {
        Cell::new(value)
    }

    #[inline(always)]
    fn snapshot(cell: &Cell<T>) -> T {
        cell.get()
    }

    #[inline(always)]
    fn replace(cell: &Cell<T>, value: T) -> T {
        cell.replace(value)
    }

    #[inline(always)]
    fn into_value(snapshot: T) -> T {
        snapshot
    }
}

impl<T> Storage<T> for Kept<Confined, false> {
    type Cell = RefCell<Rc<T>>;
    type Snapshot = Rc<T>;

    #[inline]
    fn cell(value: T, _: Stamp) -> Self::Cell {
        RefCell::new(Rc::new(value))
    }

    #[inline]
    fn snapshot(cell: &Self::Cell) -> Rc<T> {
        Rc::clone(&cell.borrow())
    }

    #[inline]
    fn replace(cell: &Self::Cell, value: T) -> Rc<T> {
        cell.replace(Rc::new(value))
    }

    #[inline]
    fn into_value(snapshot: Rc<T>) -> T
    where
        T: Clone,
    {
        Rc::unwrap_or_clone(snapshot)
    }

    fn append(cell: &Self::Cell, suffix: &dyn Any)
    where
        T: 'static,
    {
        if let Some(cell) = (cell as &dyn Any).downcast_ref::<RefCell<Rc<String>>>()
            && let Some(suffix) = suffix.downcast_ref::<String>()
        {
            Rc::make_mut(&mut cell.borrow_mut()).push_str(suffix);
        }
    }
}

impl<T: Clone, R, const IS_COPY: bool> Compound<T, R> for Kept<Confined, IS_COPY>
where
    Self: Storage<T>,
{
    #[inline(always)]
    fn update(cell: &Self::Cell, operand: R, operator: impl Fn(&mut T, R)) -> Self::Snapshot {
        let mut value = Self::into_value(Self::snapshot(cell));
        operator(&mut value, operand);
        Self::replace(cell, value)
    }
}

impl<T: Copy + 'static> Storage<T> for Kept<Atomic, true> {
    type Cell = StateLock<T>;
    type Snapshot = T;

    #[inline(always)]
    fn cell(value: T, stamp: Stamp) -> Self::Cell {
        StateLock::new(value, stamp.0)
    }

    #[inline(always)]
    fn snapshot(cell: &Self::Cell) -> T {
        cell.copy().0
    }

    #[inline(always)]
    fn replace(cell: &Self::Cell, value: T) -> T {
        attempt::swap(cell, value)
    }

    #[inline(always)]
    fn into_value(snapshot: T) -> T {
        snapshot
    }
}

impl<T: Copy + 'static, R: Clone> Compound<T, R> for Kept<Atomic, true> {
    #[inline(always)]
    fn update(cell: &Self::Cell, operand: R, operator: impl Fn(&mut T, R)) -> T {
        loop {
            let (mut value, version) = cell.copy();
            let (expected, ()) = attempt::run(
                cell,
                version,
                #[inline(always)]
                || operator(&mut value, operand.clone()),
            );
            if let Ok(old) = attempt::swap_if(cell, Some(expected), value) {
                return old;
            }
        }
    }
}

impl<T: 'static> Storage<T> for Kept<Atomic, false> {
    type Cell = StateLock<Arc<T>>;
    type Snapshot = Arc<T>;

    #[inline]
    fn cell(value: T, stamp: Stamp) -> Self::Cell {
        StateLock::new(Arc::new(value), stamp.0)
    }

    #[inline]
    fn snapshot(cell: &Self::Cell) -> Arc<T> {
        Arc::clone(&cell.lock())
    }

    #[inline]
    fn replace(cell: &Self::Cell, value: T) -> Arc<T> {
        attempt::swap(cell, Arc::new(value))
    }

    #[inline]
    fn into_value(snapshot: Arc<T>) -> T
    where
        T: Clone,
    {
        Arc::unwrap_or_clone(snapshot)
    }

    fn append(cell: &Self::Cell, suffix: &dyn Any)
    where
        T: 'static,
    {
        if let Some(cell) = (cell as &dyn Any).downcast_ref::<StateLock<Arc<String>>>()
            && let Some(suffix) = suffix.downcast_ref::<String>()
        {
            let mut text = cell.lock();
            Arc::make_mut(&mut text).push_str(suffix);
            text.count_as_replaced();
            attempt::note_store(cell);
        }
    }
}

impl<T: Clone + 'static, R: Clone> Compound<T, R> for Kept<Atomic, false> {
    fn update(cell: &Self::Cell, operand: R, operator: impl Fn(&mut T, R)) -> Arc<T> {
        loop {
            let guard = cell.lock();
            let (old, version) = (Arc::clone(&guard), guard.version());
            drop(guard);
            let (expected, value) = attempt::run(cell, version, || {
                let mut value = Arc::unwrap_or_clone(old);
                operator(&mut value, operand.clone());
                Arc::new(value)
            });
            if let Ok(old) = attempt::swap_if(cell, Some(expected), value) {
                return old;
            }
        }
    }
}
