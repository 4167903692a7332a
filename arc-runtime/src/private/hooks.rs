//! How a class finds its `dealloc` hook, and how a hook proves that it was found.
//!
//! The hook becomes inherent items, which beat the defaults here. The compiler passes over an
//! inherent item whose impl has bounds that the struct lacks; so the class returns what it found
//! as an opaque type, and the hook tests that type for `Send`.

use std::marker::PhantomData;

use crate::class::{Class, Hook};

/// The type of the constant that keeps a plain impl from defining `dealloc`.
pub type Reserved = bool;

/// What a class sees if it has no hook.
pub struct HookMissing<T: ?Sized>(PhantomData<T>);

// SAFETY: it holds nothing, and nothing meets the bound, which is there for its error (I3).
unsafe impl<T: ?Sized + SeesItsHook> Send for HookMissing<T> {}

/// Never implemented.
#[diagnostic::on_unimplemented(
    message = "no `dealloc` hook would run for `{Self}`",
    label = "the hook must apply to every instance of the class",
    note = "write `fn dealloc(&self)` in an `#[ownership] impl` with the struct's own generics \
            and bounds"
)]
pub trait SeesItsHook {}

/// The default for a class with no hook.
pub trait NoHook {
    /// Loses to the constant that comes with a hook.
    const __ARC_HOOK: Hook<Self> = None;

    /// Loses to the constant that comes with an `#[after_init]` method.
    const __ARC_AFTER_INIT: Option<fn(&Self)> = None;

    /// Loses to the hook.
    #[expect(non_upper_case_globals, reason = "it stands in for a method")]
    const __arc_dealloc: HookMissing<Self> = HookMissing(PhantomData);

    /// Loses to the class's own, so that a type that is no class gets one error and not two.
    #[inline(always)]
    fn __arc_hook_search() {}
}

impl<T: ?Sized> NoHook for T {}

/// A type whose hook the runtime runs.
#[diagnostic::on_unimplemented(
    message = "this `dealloc` would never run, because `{Self}` is not a class",
    note = "put `#[ownership]` on the struct, or implement `Drop` for a plain type"
)]
pub trait Hookable {}

#[diagnostic::do_not_recommend]
impl<T: Class> Hookable for T {}

/// Compiles if the hook will run.
#[inline(always)]
pub fn assert_hook_runs<T: ?Sized + Hookable>(_search: impl Send) {}
