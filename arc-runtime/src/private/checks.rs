//! Items that exist to refuse a mistake in plain words. Safety rests on none of them;
//! `guards` has those that it does rest on.

use std::marker::PhantomData;

use crate::class::field::Field;
use crate::class::threading::Threading;
use crate::class::{Class, Root};
use crate::handles::object::Object;
use crate::handles::storable::{IsA, Protocol};

/// Declares traits that nothing implements, each with the error that requiring it gives.
macro_rules! refusals {
    ($($name:ident: $message:literal, $advice:literal;)*) => {$(
        #[doc = $message]
        #[diagnostic::on_unimplemented(message = $message, label = $advice)]
        pub trait $name {}
    )*};
}

refusals! {
    Retain: "ARC forbids `retain` on an object",
        "keep a handle instead: `to_strong()`, or `clone()` on a `Strong`";
    Release: "ARC forbids `release` on an object",
        "drop the handle instead, or store `None` in the field";
    Autorelease: "ARC forbids `autorelease` on an object",
        "bind it with `#[__autoreleasing] let` instead";
    RetainCount: "ARC forbids `retain_count` on an object",
        "for debugging, write `debug::retain_count(&object)`";
    Dealloc: "ARC forbids calling `dealloc`",
        "drop the last handle instead; the hooks of base classes run by themselves";
    ReservedName: "ARC forbids defining this method on an object",
        "counting is automatic; give the method another name";
    HookSignature: "this is not a `dealloc` hook, and would never run",
        "write exactly `fn dealloc(&self)`, in an `#[ownership] impl` of the class itself";
    ReturnedByValue: "an object lives on the heap, so it cannot be returned by value",
        "write `Strong<Self>` here; the literal in the body then allocates";
    ReadsAField: "a qualified field is read through its getter",
        "write `object.field()` in place of `object.field`";
    ChangesAField: "a qualified field is changed through its setter",
        "read it with `object.field()`, and write `object.set_field(value)` or `set_field(None)`";
}

/// Gives a field the methods that hands reach for on an `Option`, a handle or a cell.
macro_rules! refused_on_fields {
    ($($refusal:ident: $($method:ident($($argument:ident)*))*;)*) => {
        #[expect(clippy::should_implement_trait, reason = "these only refuse")]
        impl<Q, M: Threading> Field<Q, M> {$($(
            #[doc(hidden)]
            pub fn $method<R, $($argument),*>(&self, $(_: $argument),*) -> R
            where
                Self: $refusal,
            {
                unreachable!("nothing implements the bound")
            }
        )*)*}
    };
}

refused_on_fields! {
    ReadsAField: is_some() is_none() is_some_and(F) unwrap() expect(A) unwrap_or(A) map(F)
        and_then(F) ok_or(A) as_ref() as_deref() clone() upgrade() borrow() get();
    ChangesAField: take() set(A) insert(A) as_mut() borrow_mut();
}

/// Refuses the calls that ARC forbids. `Kind` keeps the impls apart.
///
/// Any other method of the same name wins: a search tries `&mut self` after `&self`, and reaches a
/// root class after its subclasses.
#[doc(hidden)]
pub trait NoManualCounting<Kind> {
    #[doc(hidden)]
    fn retain(&mut self)
    where
        for<'a> &'a Self: Retain,
    {
    }
    #[doc(hidden)]
    fn release(&mut self)
    where
        for<'a> &'a Self: Release,
    {
    }
    #[doc(hidden)]
    fn autorelease(&mut self)
    where
        for<'a> &'a Self: Autorelease,
    {
    }
    #[doc(hidden)]
    fn retain_count(&mut self)
    where
        for<'a> &'a Self: RetainCount,
    {
    }
    #[doc(hidden)]
    fn dealloc(&mut self)
    where
        for<'a> &'a Self: Dealloc,
    {
    }
}

impl<T: Class<__Base = Root<M>>, M> NoManualCounting<Root<M>> for T {}
impl<T: ?Sized + Protocol> NoManualCounting<()> for T {}

/// The checks that apply only if `T` is an object. An inherent method, which needs its impl's
/// bounds, beats the harmless one of [`Unchecked`].
pub struct IfObject<T: ?Sized>(pub PhantomData<T>);

impl<T: ?Sized + Object> IfObject<T> {
    /// Fails for an object.
    pub fn reserved_name(self)
    where
        T: ReservedName,
    {
    }
    /// Fails for an object.
    pub fn hook_signature(self)
    where
        T: HookSignature,
    {
    }
    /// Fails for an object.
    pub fn returned_by_value(self)
    where
        T: ReturnedByValue,
    {
    }
}

/// The checks of [`IfObject`], for the types that they do not apply to.
pub trait Unchecked {
    /// Passes.
    fn reserved_name(&self) {}
    /// Passes.
    fn hook_signature(&self) {}
    /// Passes.
    fn returned_by_value(&self) {}
    /// Passes.
    fn drop_impl(&self) {}
}

impl<T: ?Sized> Unchecked for IfObject<T> {}

/// Compiles if an `init` of a `T` may return an `R`.
pub fn assert_init_returns_itself<T: IsA<R, M>, R: ?Sized, M>() {}
