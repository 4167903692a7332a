//! Items that exist to fail compilation, or to warn, in plain words.

use std::fmt::{Debug, DebugStruct};
use std::marker::PhantomData;

use crate::class::field::Field;
use crate::class::qualifier::{UnretainedRef, WeakRef};
use crate::class::threading::Threading;
use crate::handles::object::Object;
use crate::handles::storable::{IsA, Reference};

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
    DropImpl: "a class cannot implement `Drop`",
        "write `fn dealloc(&self)` in an `#[ownership] impl` of it instead";
}

/// Gives protocol objects and generic code the errors that a class's own stubs give.
pub trait NoManualCounting: Object {
    /// Forbidden.
    fn retain(&self)
    where
        for<'a> &'a Self: Retain,
    {
    }
    /// Forbidden.
    fn release(&self)
    where
        for<'a> &'a Self: Release,
    {
    }
    /// Forbidden.
    fn autorelease(&self)
    where
        for<'a> &'a Self: Autorelease,
    {
    }
    /// Forbidden.
    fn retain_count(&self)
    where
        for<'a> &'a Self: RetainCount,
    {
    }
    /// Forbidden.
    fn dealloc(&self)
    where
        for<'a> &'a Self: Dealloc,
    {
    }
}

impl<T: ?Sized + Object> NoManualCounting for T {}

/// Stands for a type in a check that applies only to some types. An inherent method, which needs
/// its impl's bounds, beats the harmless one of [`Unchecked`].
pub struct Probe<T: ?Sized>(pub PhantomData<T>);

impl<T: ?Sized + Object> Probe<T> {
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
}

#[expect(drop_bounds, reason = "it is the impl itself that is looked for")]
impl<T: ?Sized + Object + Drop> Probe<T> {
    /// Fails for an object that implements `Drop`.
    pub fn drop_impl(self)
    where
        T: DropImpl,
    {
    }
}

/// The checks of a [`Probe`] and a [`Field`], for the types that they do not apply to.
pub trait Unchecked {
    /// Passes.
    fn reserved_name(&self) {}
    /// Passes.
    fn hook_signature(&self) {}
    /// Passes.
    fn drop_impl(&self) {}
    /// Passes.
    fn __arc_retained_assign(&self) {}
}

impl<T: ?Sized> Unchecked for T {}

impl<T: ?Sized + Object, M: Threading> Field<WeakRef<T>, M> {
    /// Warns.
    #[deprecated(
        note = "a new object is stored only weakly, so it dies at once; keep it in a strong \
                variable first"
    )]
    pub fn __arc_retained_assign(&self) {}
}

impl<V: Reference, M: Threading> Field<UnretainedRef<V>, M> {
    /// Warns.
    #[deprecated(
        note = "a new object is stored without being retained, so it dies at once; keep it in a \
                strong variable first"
    )]
    pub fn __arc_retained_assign(&self) {}
}

/// Warns.
#[deprecated(
    note = "a new object is bound to a variable that does not own it, so it dies at once; keep \
            it in a strong variable first"
)]
pub const fn arc_unsafe_retained_assign() {}

/// Warns.
#[deprecated(
    note = "`self` stores a block that captures `self` strongly, so neither is freed; capture \
            `weak self`"
)]
pub const fn arc_retain_cycle() {}

/// A type that a field of an atomic class may have. The supertraits stop a false impl.
#[diagnostic::on_unimplemented(
    message = "this field of an atomic class is not `Send + Sync`",
    note = "use a `Mutex` or an atomic for plain data, `#[ownership(atomic)]` for a class or \
            protocol, and `AtomicId` for `Id`"
)]
pub trait ThreadSafe: Send + Sync {}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync> ThreadSafe for T {}

/// Compiles if the field is thread-safe.
pub fn assert_thread_safe<T: ThreadSafe>(_field: &T) {}

/// Every type with a `Drop` has the impl below, so a class's own impl proves that it has none.
pub trait WriteDeallocInsteadOfDrop {
    /// Tells the two impls apart.
    type Verdict;
}

/// The verdict of a class's own impl.
pub struct HasNoDrop;

#[expect(drop_bounds, reason = "it is the impl itself that is looked for")]
#[diagnostic::do_not_recommend]
impl<T: Drop> WriteDeallocInsteadOfDrop for T {
    type Verdict = ();
}

/// Compiles if `T` has no `Drop` under the caller's bounds.
pub fn assert_no_drop<T: WriteDeallocInsteadOfDrop<Verdict = HasNoDrop>>() {}

/// Compiles if an `init` of a `T` may return an `R`.
pub fn assert_init_returns_itself<T: IsA<R, M>, R: ?Sized, M>() {}

impl<B: Debug> Probe<B> {
    /// Adds the base to a derived `Debug`.
    pub fn debug_base(self, base: &B, output: &mut DebugStruct) {
        output.field("base", base);
    }
}

/// Lets a subclass derive `Debug` though its base does not.
pub trait NotDebug<B> {
    /// Leaves the base out.
    fn debug_base(&self, _: &B, _: &mut DebugStruct) {}
}

impl<B> NotDebug<B> for Probe<B> {}
