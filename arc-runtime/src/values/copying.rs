//! The copy protocols.

use crate::handles::object::Object;
use crate::handles::strong::Strong;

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
