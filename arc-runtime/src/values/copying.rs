//! The copy protocols, and the copy that keeps an object's class.
//!
//! A subclass's copier is called only on an object whose lineage lists it (I7).

use std::any::TypeId;
use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::handles::object::{Object, is_thin, untyped};
use crate::handles::strong::Strong;
use crate::object::behaviour::Copier;
use crate::object::erased::ErasedFn;
use crate::object::reference::Form;

/// An object that can be copied, as `copy` properties and copied associations need. A class that
/// never changes may return itself.
///
/// ```
/// use arc_runtime::prelude::*;
/// use std::cell::Cell;
///
/// #[ownership]
/// struct Counter {
///     value: Cell<u32>,
/// }
///
/// #[ownership]
/// impl Copying for Counter {
///     fn copy(&self) -> Strong<Self> {
///         Self { value: self.value.clone() }
///     }
/// }
///
/// let counter = new!(Counter { value: Cell::new(1) });
/// let snapshot = counter.copy();
/// counter.value.set(2);
/// assert_eq!(snapshot.value.get(), 1);
/// ```
#[doc(alias = "NSCopying")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be copied",
    note = "implement `Copying` for the class, or make the property `strong`"
)]
pub trait Copying: Object {
    /// Returns the copy at +1.
    #[must_use]
    fn copy(&self) -> Strong<Self>;

    /// Copies by the `Copying` of the object's own class, or of its nearest ancestor that has one,
    /// as `[object copy]` and a `copy` property do. Use it where the object may be of a subclass.
    #[inline]
    #[must_use]
    fn dynamic_copy(&self) -> Strong<Self> {
        copy_keeping_class(self)
    }
}

/// An object that can make a copy of itself that is meant to be changed.
///
/// ```
/// use arc_runtime::prelude::*;
/// use std::cell::RefCell;
///
/// #[ownership]
/// struct List {
///     items: RefCell<Vec<u32>>,
/// }
///
/// #[ownership]
/// impl MutableCopying for List {
///     fn mutable_copy(&self) -> Strong<Self> {
///         Self { items: self.items.clone() }
///     }
/// }
///
/// let list = new!(List { items: RefCell::default() });
/// list.mutable_copy().items.borrow_mut().push(1);
/// assert!(list.items.borrow().is_empty());
/// ```
#[doc(alias = "NSMutableCopying")]
pub trait MutableCopying: Object {
    /// Returns the copy at +1.
    #[must_use]
    fn mutable_copy(&self) -> Strong<Self>;
}

/// Copies an object by the `Copying` of its own class, or of the nearest ancestor that has one.
#[inline]
pub(crate) fn copy_keeping_class<T: ?Sized + Copying>(original: &T) -> Strong<T> {
    let (object, known) = (untyped(original), TypeId::of::<T>());
    if is_thin::<T>()
        && let Form::Heap(class) = object.form()
        && let Some(copy) = class
            .lineage()
            .take_while(|class| class.type_id != known)
            .find_map(|class| class.behaviour.copier.0)
        && class.is_kind_of(known)
    {
        // SAFETY: the function is listed by a class of the object's lineage that descends from `T`,
        // and gives a handle to another of that class, which is one word as a `T`'s is (I7).
        return unsafe { copy.typed::<unsafe fn(NonNull<u8>) -> Strong<T>>()(object.cast()) };
    }
    original.copy()
}

/// Asks whether a class is `Copying`. The inherent constant beats that of [`NotCopying`].
pub struct IfCopying<C>(PhantomData<C>);

impl<C: Copying> IfCopying<C> {
    /// Its own `Copying`.
    pub const COPIER: Copier = Copier(Some(ErasedFn::new::<fn(&C) -> Strong<C>>(C::copy)));
}

/// The answer of [`IfCopying`] for any other class.
pub trait NotCopying {
    /// It has none.
    const COPIER: Copier = Copier(None);
}

impl<C> NotCopying for IfCopying<C> {}
