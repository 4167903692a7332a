//! Classes: what `#[ownership]` implements for a struct, and the hidden field it adds.
//!
//! That field holds the base, and in the end the header. Nothing can make one, so a class's value
//! exists only where `allocated` has built it in place (I1).

pub(crate) mod allocated;
pub(crate) mod casts;
pub(crate) mod derives;
pub(crate) mod dispatch;
mod equality;
pub(crate) mod field;
pub(crate) mod members;
pub(crate) mod observed;
pub(crate) mod qualifier;
pub(crate) mod threading;
pub(crate) mod var;

use std::marker::{PhantomData, PhantomPinned};
use std::mem::ManuallyDrop;

use self::threading::{CrossesThreads, Stamp, Threading};
use crate::handles::object::Object;
use crate::handles::storable::{Adopts, IsA, ViaBase};
use crate::object::behaviour::Behaviour;
use crate::object::birth::Described;
use crate::object::descriptor::{Descriptor, Member};
use crate::object::header::{Counting, Header, Known};
use crate::object::instance::Instance;
use crate::platform::flat;
use crate::platform::panics::Panics;
use crate::watch::Watcher;

/// An `#[ownership]` struct.
///
/// ```
/// use arc_runtime::{Class, prelude::*};
///
/// fn build<T: Class>(fields: Fields<T>) -> Strong<T> {
///     Allocated::init(T::alloc(), fields)
/// }
///
/// #[ownership]
/// struct Point {
///     x: i32,
/// }
///
/// assert_eq!(build::<Point>(Fields::<Point> { x: 1 }).x, 1);
/// ```
///
/// # Safety
/// Only `#[ownership]` implements it. The struct starts with one `Inherited<Self::__Base>`, and
/// `__SHAPE` lists its other fields in order. It is not packed and has no `Drop`, and if it is atomic
/// its fields are `Send + Sync`. `__BEHAVIOUR` is made for this class.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a class",
    note = "put `#[ownership]` on its struct"
)]
pub unsafe trait Class: Object + Sized {
    /// See [`Fields`].
    type Fields;
    #[doc(hidden)]
    type __Threading: Threading;
    #[doc(hidden)]
    type __Base: Ancestor<Threading = Self::__Threading>;
    #[doc(hidden)]
    const __SHAPE: Shape<Self>;
    #[doc(hidden)]
    const __BEHAVIOUR: Behaviour = Behaviour::NONE;

    /// Writes every field of the class and of its bases, or panics having written none.
    ///
    /// # Safety
    /// The memory has room for a `Self`.
    #[doc(hidden)]
    unsafe fn __build(fields: Self::Fields, memory: *mut Self, stamp: Stamp);
    /// Never called: it only has to compile.
    #[doc(hidden)]
    fn __check_fields(&self) {}
}

// SAFETY: a class's value exists only as an object (I1), which is counted as its threading says.
#[diagnostic::do_not_recommend]
#[expect(clippy::needless_maybe_sized, reason = "it spares the compiler a proof for each class")]
unsafe impl<T: ?Sized + Class> Object for T {
    #[inline(always)]
    fn __counting(&self) -> Known {
        const { T::__Threading::COUNTING.known() }
    }
}

/// What a class says of itself. It is one constant, since each item costs the user compile time.
pub struct Shape<T> {
    /// As the user wrote it.
    pub name: &'static str,
    /// The fields but the hidden one.
    pub members: &'static [Member],
    /// Its own `dealloc`.
    pub hook: Hook<T>,
    /// Runs its own `#[after_init]` methods.
    pub after_init: Option<fn(&T)>,
    /// For the `diagnostics` feature.
    pub watcher: Watcher,
}

/// The field values of a `T` that does not exist yet: what a subclass needs to build its base.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// struct Animal {
///     legs: u8,
/// }
///
/// #[ownership]
/// impl Animal {
///     fn fields(legs: u8) -> Fields<Self> {
///         Self { legs }
///     }
/// }
///
/// #[ownership(extends = Animal)]
/// struct Dog;
///
/// assert_eq!(new!(Dog { ..Animal::fields(4) }).legs, 4);
/// ```
pub type Fields<T> = <T as Class>::Fields;

/// A class's `dealloc`, if it has one.
pub type Hook<T> = Option<fn(&T, &HookPermit)>;

/// Shows that the runtime is the caller of a hook.
pub struct HookPermit(());

/// The base of a class that extends no other.
#[repr(transparent)]
pub struct Root<M>(Header, PhantomData<(M, PhantomPinned)>);

// Spelled out, so that the error for a confined object is in plain words.
// SAFETY: only an atomic header qualifies (I3).
unsafe impl<M: CrossesThreads> Send for Root<M> {}
// SAFETY: only an atomic header qualifies (I3).
unsafe impl<M: CrossesThreads> Sync for Root<M> {}

/// A class or a [`Root`]: one link of an inheritance chain.
///
/// # Safety
/// Only this module implements it. The type starts with its header.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a class, so it cannot be extended",
    note = "put `#[ownership]` on its struct"
)]
pub unsafe trait Ancestor: Sized + 'static {
    /// Confined or atomic.
    type Threading;
    /// `None` for a root.
    const DESCRIPTOR: Option<&'static Descriptor>;
    /// Has any class from here up a hook?
    const ANY_HOOK: bool;
    /// Has any class from here up a field to drop?
    const ANY_DROP: bool;
    /// Has any class from here up an `#[after_init]` method?
    const ANY_AFTER_INIT: bool = false;
    /// How many classes there are from here up.
    const DEPTH: u64 = 0;

    /// Runs the `#[after_init]` methods from the root down to here.
    #[inline(always)]
    fn run_after_init(&self, _permit: &HookPermit) {}

    /// Runs the hooks from here up.
    #[inline(always)]
    fn run_chain_hooks(&self, _panics: &mut Panics) {}

    /// Drops the fields from here up.
    ///
    /// # Safety
    /// They are not used again.
    #[inline(always)]
    unsafe fn drop_chain(_this: *mut Self, _panics: &mut Panics) {}
}

// SAFETY: it is the header (I1).
unsafe impl<M: Threading> Ancestor for Root<M> {
    type Threading = M;
    const DESCRIPTOR: Option<&'static Descriptor> = None;
    const ANY_HOOK: bool = false;
    const ANY_DROP: bool = false;
}

// SAFETY: a class starts with its base, and so with the header (I1).
#[diagnostic::do_not_recommend]
unsafe impl<T: Class> Ancestor for T {
    type Threading = T::__Threading;
    const DESCRIPTOR: Option<&'static Descriptor> = Some(<T as Described>::DESCRIPTOR);
    const ANY_HOOK: bool = T::__SHAPE.hook.is_some() || T::__Base::ANY_HOOK;
    const ANY_DROP: bool = std::mem::needs_drop::<T>() || T::__Base::ANY_DROP;
    const ANY_AFTER_INIT: bool = T::__SHAPE.after_init.is_some() || T::__Base::ANY_AFTER_INIT;
    const DEPTH: u64 = T::__Base::DEPTH + 1;

    #[inline(always)]
    fn run_after_init(&self, permit: &HookPermit) {
        base_of(self).run_after_init(permit);
        if let Some(after_init) = const { T::__SHAPE.after_init } {
            after_init(self);
        }
    }

    #[inline(always)]
    fn run_chain_hooks(&self, panics: &mut Panics) {
        if const { T::__SHAPE.hook.is_some() } {
            panics.catch(|| {
                let hook = const {
                    if let Some(hook) = T::__SHAPE.hook { hook } else { |_: &T, _: &_| {} }
                };
                hook(self, &HookPermit(()));
            });
        }
        base_of(self).run_chain_hooks(panics);
    }

    /// # Safety
    /// Nothing borrows the fields of the class or its ancestors, and they are not used again.
    #[inline(always)]
    unsafe fn drop_chain(this: *mut Self, panics: &mut Panics) {
        // SAFETY: the caller is done with the fields (I2). `Inherited` leaves the base, which
        // starts the object, to be dropped here (I1).
        unsafe {
            if const { std::mem::needs_drop::<T>() } {
                panics.catch(|| std::ptr::drop_in_place(this));
            }
            if T::__Base::ANY_DROP {
                T::__Base::drop_chain(this.cast(), panics);
            }
        }
    }
}

#[inline(always)]
pub(crate) fn base_of<T: Class>(object: &T) -> &T::__Base {
    // SAFETY: an object starts with its base (I1).
    unsafe { flat::borrow(std::ptr::from_ref(object).cast()) }
}

// SAFETY: a base is part of the same object (I1).
unsafe impl<S: Class<__Base: IsA<T, M>>, T, M> IsA<T, ViaBase<M>> for S {
    #[inline(always)]
    fn upcast(&self) -> &T {
        base_of(self).upcast()
    }
}

// SAFETY: a base is part of the same object (I1).
unsafe impl<S: Class<__Base: IsA<T, M>>, T: ?Sized, M> Adopts<T, ViaBase<M>> for S {
    #[inline(always)]
    fn as_protocol(&self) -> &T {
        base_of(self).upcast()
    }
}

// SAFETY: the header and each base start the object (I1). A confined root is neither `Send` nor
// `Sync`, and an atomic class is both (I3).
unsafe impl<T: Class> Instance for T {
    type Public = T;
    const NAME: &'static str = T::__SHAPE.name;
    const COUNTING: Counting = T::__Threading::COUNTING;
    const SUPERCLASS: Option<&'static Descriptor> = T::__Base::DESCRIPTOR;
    const HAS_HOOK: bool = T::ANY_HOOK;
    const NEEDS_DROP: bool = T::ANY_DROP;
    const BEHAVIOUR: Behaviour = T::__BEHAVIOUR;
    const MEMBERS: &'static [Member] = members::with_an_ending(T::__SHAPE.members);
    const WATCHER: Watcher = T::__SHAPE.watcher;

    #[inline(always)]
    fn run_hooks(&self, panics: &mut Panics) {
        self.run_chain_hooks(panics);
    }

    /// # Safety
    /// Nothing borrows the fields, and they are not used again.
    #[inline(always)]
    unsafe fn drop_fields(this: *mut Self, panics: &mut Panics) {
        // SAFETY: the caller is done with the fields, those of the bases too (I2).
        unsafe { T::drop_chain(this, panics) }
    }
}

/// The first field of every class. It is not dropped with the others, so that subclasses go first.
#[repr(transparent)]
pub struct Inherited<B>(ManuallyDrop<B>);

impl<B> Inherited<B> {
    /// Borrows the base.
    #[inline(always)]
    pub fn get(this: &Self) -> &B {
        &this.0
    }
}
