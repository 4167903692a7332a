//! Classes: what `#[ownership]` implements for a struct, and the hidden field it adds.

pub(crate) mod allocated;
mod derives;
pub(crate) mod field;
pub(crate) mod qualifier;
pub(crate) mod threading;

use std::marker::{PhantomData, PhantomPinned};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use crate::class::allocated::Allocated;
use crate::class::threading::{CrossesThreads, Stamp, Threading};
use crate::handles::object::Object;
use crate::object::count::access::Counting;
use crate::object::descriptor::{Descriptor, Instance};
#[cfg(feature = "diagnostics")]
use crate::object::events::Trace;
use crate::object::header::Header;
#[cfg(feature = "diagnostics")]
use crate::object::inspector::Inspector;
use crate::platform::panics::Panics;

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
/// Only `#[ownership]` implements it. The struct holds one `Inherited<Self::__Base>`, at
/// `__BASE_OFFSET`, which `__build` makes from the seed. It is not packed and has no `Drop`, and
/// if it is atomic its fields are `Send + Sync`.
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
    const __NAME: &'static str;
    #[doc(hidden)]
    const __BASE_OFFSET: usize;
    #[doc(hidden)]
    const __HAS_HOOK: bool;

    #[doc(hidden)]
    fn __build(fields: Self::Fields, seed: Seed) -> Self;
    #[doc(hidden)]
    fn __run_hook(&self, permit: &HookPermit);
    /// Never called: it only has to compile.
    #[doc(hidden)]
    fn __check_fields(&self);

    #[cfg(feature = "diagnostics")]
    #[doc(hidden)]
    const __TRACE: Trace;
    #[cfg(feature = "diagnostics")]
    #[doc(hidden)]
    const __INSPECT: fn(&Self, &mut Inspector);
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

/// Gives every class `alloc`, the first half of two-phase construction. See [`Allocated`].
pub trait Alloc: Class {
    /// Reserves memory for an object.
    #[inline(always)]
    fn alloc() -> Allocated<Self> {
        Allocated::new()
    }
}

impl<T: Class> Alloc for T {}

/// The header of a new object. Only the runtime makes one, so only it can build a class's value.
pub struct Seed(pub(crate) Header);

impl Seed {
    /// What the object's fields need to know of it.
    #[inline(always)]
    #[must_use]
    pub fn stamp(&self) -> Stamp {
        Stamp(self.0.domain())
    }
}

/// Shows that the runtime is the caller of a `dealloc` hook.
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
/// Only this module implements it. The type starts with the seed's header.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a class, so it cannot be extended",
    note = "put `#[ownership]` on its struct"
)]
pub unsafe trait Ancestor: Sized + 'static {
    /// The values of its fields.
    type Fields;
    /// Confined or atomic.
    type Threading;
    /// `None` for a root.
    const DESCRIPTOR: Option<&'static Descriptor>;
    /// Has any class from here up a hook?
    const ANY_HOOK: bool;
    /// Has any class from here up a field to drop?
    const ANY_DROP: bool;

    /// Builds the value.
    fn build(fields: Self::Fields, seed: Seed) -> Self;

    /// Runs the hooks from here up.
    #[inline(always)]
    fn run_chain_hooks(&self, _panics: &mut Panics) {}

    /// Shows the references from here up.
    #[cfg(feature = "diagnostics")]
    fn inspect_chain(&self, _inspector: &mut Inspector) {}

    /// Drops the fields from here up.
    ///
    /// # Safety
    /// They are not used again.
    #[inline(always)]
    unsafe fn drop_chain(_this: NonNull<Self>, _panics: &mut Panics) {}
}

// SAFETY: it is the header (I1).
unsafe impl<M: Threading> Ancestor for Root<M> {
    type Fields = ();
    type Threading = M;
    const DESCRIPTOR: Option<&'static Descriptor> = None;
    const ANY_HOOK: bool = false;
    const ANY_DROP: bool = false;

    #[inline(always)]
    fn build((): (), seed: Seed) -> Self {
        Self(seed.0, PhantomData)
    }
}

// SAFETY: `build` compiles only if the base, and so the header, comes first (I1).
#[diagnostic::do_not_recommend]
unsafe impl<T: Class> Ancestor for T {
    type Fields = T::Fields;
    type Threading = T::__Threading;
    const DESCRIPTOR: Option<&'static Descriptor> = Some(<T as Instance>::DESCRIPTOR);
    const ANY_HOOK: bool = T::__HAS_HOOK || T::__Base::ANY_HOOK;
    const ANY_DROP: bool = std::mem::needs_drop::<T>() || T::__Base::ANY_DROP;

    #[inline(always)]
    fn build(fields: T::Fields, seed: Seed) -> Self {
        const {
            assert!(
                T::__BASE_OFFSET == 0,
                "another macro moved the header of this class; put it above `#[ownership]`"
            );
        }
        T::__build(fields, seed)
    }

    #[inline(always)]
    fn run_chain_hooks(&self, panics: &mut Panics) {
        panics.catch(|| self.__run_hook(&HookPermit(())));
        base_of(self).run_chain_hooks(panics);
    }

    #[cfg(feature = "diagnostics")]
    fn inspect_chain(&self, inspector: &mut Inspector) {
        T::__INSPECT(self, inspector);
        base_of(self).inspect_chain(inspector);
    }

    #[inline(always)]
    unsafe fn drop_chain(this: NonNull<Self>, panics: &mut Panics) {
        // SAFETY: the caller is done with the fields (I2). `Inherited` leaves the base, which
        // starts the object, to be dropped here (I1).
        unsafe {
            panics.catch(|| this.drop_in_place());
            T::__Base::drop_chain(this.cast(), panics);
        }
    }
}

#[inline(always)]
pub(crate) fn base_of<T: Class>(object: &T) -> &T::__Base {
    // SAFETY: an object starts with its base (I1).
    unsafe { NonNull::from(object).cast().as_ref() }
}

// SAFETY: the header and each base start the object (I1). A confined root is neither `Send` nor
// `Sync`, and an atomic class is both (I3).
unsafe impl<T: Class> Instance for T {
    type Public = T;
    const NAME: &'static str = T::__NAME;
    const COUNTING: Counting = T::__Threading::COUNTING;
    const SUPERCLASS: Option<&'static Descriptor> = T::__Base::DESCRIPTOR;
    const HAS_HOOK: bool = T::ANY_HOOK;
    const NEEDS_DROP: bool = T::ANY_DROP;
    #[cfg(feature = "diagnostics")]
    const TRACE: Trace = T::__TRACE;

    #[cfg(feature = "diagnostics")]
    fn inspect(&self, inspector: &mut Inspector) {
        self.inspect_chain(inspector);
    }

    #[inline(always)]
    fn run_hooks(&self, panics: &mut Panics) {
        self.run_chain_hooks(panics);
    }

    #[inline(always)]
    unsafe fn drop_fields(this: NonNull<Self>, panics: &mut Panics) {
        // SAFETY: passed on from the caller (I2).
        unsafe { T::drop_chain(this, panics) }
    }
}

/// The first field of every class. It is not dropped with the others, so that subclasses go first.
#[repr(transparent)]
pub struct Inherited<B>(ManuallyDrop<B>);

impl<B: Ancestor> Inherited<B> {
    /// Builds the base.
    #[inline(always)]
    pub fn new(fields: B::Fields, seed: Seed) -> Self {
        Self(ManuallyDrop::new(B::build(fields, seed)))
    }
}

impl<B> Inherited<B> {
    /// Borrows the base.
    #[inline(always)]
    pub fn get(this: &Self) -> &B {
        &this.0
    }
}
