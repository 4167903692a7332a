//! Any value as an object. The two classes differ only in how they count, so one macro writes both.
//!
//! The value is lent mutably, or taken out, only while one handle is all that leads to it (I2).

pub(crate) mod storage;
mod traits;

use std::marker::PhantomData;
use std::ops::Deref;

use self::storage::{BoxClass, Boxable, CloneInto, Stored};
use crate::class::threading::{Atomic, Confined, Threading};
use crate::handles::object::{Object, is_thin};
use crate::handles::strong::Strong;
use crate::handles::weak::Weak;
use crate::object::header::{Counting, Known};
use crate::object::instance::Instance;
use crate::platform::panics::Panics;
use crate::platform::slabs::Shape;
use crate::watch::Watcher;

/// Any value as an object: an enum, a `RefCell`, a slice, another crate's type. `Strong<Boxed<T>>`
/// is this library's `Rc<T>`, and derefs to the value.
///
/// ```
/// use arc_runtime::prelude::*;
/// use std::cell::RefCell;
///
/// let list = Boxed::new(RefCell::new(vec![1]));
/// list.clone().borrow_mut().push(2);
/// assert_eq!(*list.borrow(), [1, 2]);
///
/// let name: Strong<Boxed<str>> = "a slice or a `str` comes from `into`".into();
/// assert!(name.starts_with("a slice"));
/// ```
///
/// It stays on its thread. [`AtomicBoxed`] does not.
///
/// ```compile_fail,E0277
/// let number = arc_runtime::Boxed::new(1);
/// std::thread::spawn(move || drop(number));
/// ```
#[doc(alias = "Rc")]
#[repr(transparent)]
pub struct Boxed<T: ?Sized + Boxable>(
    // First, so that rustc finds that a box is not `Send` before it walks all that a `T` leads to.
    PhantomData<Confined>,
    Stored<T>,
);

/// A [`Boxed`] that threads may share. `Strong<AtomicBoxed<T>>` is this library's `Arc<T>`.
///
/// ```
/// use arc_runtime::prelude::*;
/// use std::sync::Mutex;
///
/// let total = AtomicBoxed::new(Mutex::new(1));
/// let shared = total.clone();
/// std::thread::spawn(move || *shared.lock().unwrap() += 1).join().unwrap();
/// assert_eq!(*total.lock().unwrap(), 2);
/// ```
///
/// Only a thread-safe value goes in one.
///
/// ```compile_fail,E0277
/// arc_runtime::AtomicBoxed::new(std::cell::Cell::new(1));
/// ```
#[doc(alias = "Arc")]
#[repr(transparent)]
pub struct AtomicBoxed<T: ?Sized + Boxable>(PhantomData<Atomic>, Stored<T>);

// SAFETY: it is counted atomically (I3). Both traits need both bounds, since any reference can
// become the handle that drops the value.
unsafe impl<T: ?Sized + Boxable + Send + Sync> Send for AtomicBoxed<T> {}
// SAFETY: a reference lends the value, which is `Sync`, and is retained atomically (I3).
unsafe impl<T: ?Sized + Boxable + Send + Sync> Sync for AtomicBoxed<T> {}

macro_rules! box_class {
    ($class:ident, $threading:ident, $target:literal $(, $auto:ident)*) => {
        // SAFETY: `storage` builds one only as an object, which is counted that way (I1).
        #[diagnostic::do_not_recommend]
        unsafe impl<T: ?Sized + Boxable> Object for $class<T> {
            #[inline(always)]
            fn __counting(&self) -> Known {
                const { $threading::COUNTING.known() }
            }
        }

        // SAFETY: it starts with its header (I1). The confined class is neither `Send` nor `Sync`,
        // and with these bounds the atomic one is both (I3).
        unsafe impl<T: ?Sized + Boxable $(+ $auto)*> Instance for $class<T> {
            type Public = Self;
            const NAME: &'static str = stringify!($class);
            const COUNTING: Counting = $threading::COUNTING;
            const NEEDS_DROP: bool = std::mem::needs_drop::<T>();
            const WATCHER: Watcher = crate::__watcher!(Self, [$target], |this, to| {
                if std::mem::needs_drop::<T>() {
                    to.field("value").open_box(this);
                }
            });

            #[inline(always)]
            fn shape(&self) -> Shape {
                if const { is_thin::<T>() } {
                    const { Shape::of::<Self>() }
                } else {
                    Shape::new(T::layout(&self.1))
                }
            }

            /// # Safety
            /// Nothing borrows the fields, and they are not used again.
            #[inline(always)]
            unsafe fn drop_fields(this: *mut Self, panics: &mut Panics) {
                // SAFETY: the caller is done with the value (I2).
                panics.catch(|| unsafe { std::ptr::drop_in_place(Self::place(&*this)) });
            }
        }

        // SAFETY: the struct and the impl above are as it asks (I1).
        unsafe impl<T: ?Sized + Boxable $(+ $auto)*> BoxClass for $class<T> {
            type Value = T;

            /// # Safety
            /// The result is not used until it is in memory of its own shape, with its tail.
            #[inline(always)]
            unsafe fn wrap(stored: Stored<T>) -> Self {
                Self(PhantomData, stored)
            }

            #[inline(always)]
            fn place(&self) -> *mut T {
                T::place(&self.1)
            }
        }

        impl<T: ?Sized + Boxable> Deref for $class<T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                // SAFETY: the value lives as long as its object (I2), and is lent mutably only
                // while nothing else leads to that.
                unsafe { &*T::place(&self.1) }
            }
        }

        impl<T: 'static $(+ $auto)*> $class<T> {
            /// Moves a value to the heap, at +1.
            #[inline(always)]
            #[must_use]
            #[track_caller]
            pub fn new(value: T) -> Strong<Self> {
                storage::new(value)
            }

            /// Makes a value that holds weak handles to its own object. They load `None` until
            /// `make` has returned, and for ever if it panics.
            #[inline]
            #[must_use]
            #[track_caller]
            pub fn new_cyclic(make: impl FnOnce(&Weak<Self>) -> T) -> Strong<Self> {
                storage::new_cyclic(make)
            }

            /// Takes the value out, if this is the only owner. Weak handles go nil.
            ///
            /// # Errors
            /// Gives the handle back if there is another owner. A pool's entry is one.
            #[inline]
            pub fn try_unwrap(this: Strong<Self>) -> Result<T, Strong<Self>> {
                storage::try_unwrap(this)
            }

            /// Releases the handle, and takes the value out if it was the last. If every owner
            /// calls this, exactly one gets the value.
            #[inline]
            pub fn into_inner(this: Strong<Self>) -> Option<T> {
                storage::into_inner(this)
            }

            /// Takes the value out if this is the only owner, and otherwise clones it.
            #[inline]
            #[must_use]
            pub fn unwrap_or_clone(this: Strong<Self>) -> T
            where
                T: Clone,
            {
                Self::try_unwrap(this).unwrap_or_else(|shared| T::clone(&shared))
            }
        }

        impl<T: ?Sized + Boxable $(+ $auto)*> $class<T> {
            /// Lends the value mutably, if there is no other handle, strong or weak. A pool's entry
            /// counts as one.
            #[inline(always)]
            pub fn get_mut(this: &mut Strong<Self>) -> Option<&mut T> {
                storage::get_mut(this)
            }

            /// Lends the value mutably. If it has other owners, this handle first gets a clone of
            /// its own. If it has only weak handles, it moves to a new object and they go nil.
            /// Associations stay with the old object.
            #[inline(always)]
            #[track_caller]
            pub fn make_mut(this: &mut Strong<Self>) -> &mut T
            where
                T: CloneInto<Self>,
            {
                storage::make_mut(this)
            }
        }

        // SAFETY: the object is new, and its one count goes to the caller (I2).
        unsafe impl<T: Clone + 'static $(+ $auto)*> CloneInto<$class<T>> for T {
            fn clone_into_object(&self) -> Strong<$class<T>> {
                storage::new(self.clone())
            }
        }

        // SAFETY: the object is new, and its one count goes to the caller (I2).
        unsafe impl<E: Clone + 'static $(+ $auto)*> CloneInto<$class<[E]>> for [E] {
            fn clone_into_object(&self) -> Strong<$class<[E]>> {
                storage::from_slice(self)
            }
        }

        // SAFETY: the object is new, and its one count goes to the caller (I2).
        unsafe impl CloneInto<$class<str>> for str {
            fn clone_into_object(&self) -> Strong<$class<str>> {
                storage::from_str(self)
            }
        }

        traits::std_traits!($class $(, $auto)*);
    };
}

box_class!(Boxed, Confined, "class::Boxed");
box_class!(AtomicBoxed, Atomic, "class::AtomicBoxed", Send, Sync);
