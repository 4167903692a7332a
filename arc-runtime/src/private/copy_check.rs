//! Refuses a generic subclass that is `Copying` for only some type arguments, if an ancestor is
//! `Copying` too. Its descriptor would not list the impl, and a copy would cut it down to that
//! ancestor.
//!
//! The class asks about itself with its arguments left to inference, which finds any impl. Only then
//! does it say that they are its own parameters.

use std::marker::PhantomData;
use std::ops::Deref;

use crate::class::{Class, Root};
use crate::values::copying::Copying;

/// A class and one of its ancestors. It derefs to the pair with the next ancestor.
pub struct CopyCheck<C, A>(PhantomData<(C, A)>);

/// Starts at the base.
#[must_use]
pub fn copy_check<C: Class>() -> CopyCheck<C, C::__Base> {
    CopyCheck(PhantomData)
}

impl<C, A: Class> Deref for CopyCheck<C, A> {
    type Target = CopyCheck<C, A::__Base>;

    fn deref(&self) -> &Self::Target {
        &CopyCheck(PhantomData)
    }
}

impl<C: MayCopy<C>, A: MayCopy<C>> CopyCheck<C, A> {
    /// Applies if both are `Copying` for any arguments, and compiles if they are for all.
    #[expect(clippy::unused_self, reason = "the search is by autoderef")]
    pub fn covers<Own: EveryInstance<C>>(&self) {}
}

/// Ends the search, if no pair is `Copying`.
pub trait NothingToCut<C> {
    /// Passes.
    fn covers<Own: EveryInstance<C>>(&self) {}
}

impl<C, M> NothingToCut<C> for CopyCheck<C, Root<M>> {}

/// `Copying`, with a message for the subclass `C`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is `Copying` only with bounds that the struct of `{C}` does not have",
    label = "a `copy` property would cut this class down to its base",
    note = "give the `Copying` impl and this struct the same parameters and bounds"
)]
pub trait MayCopy<C> {}

#[diagnostic::do_not_recommend]
impl<A: Copying, C> MayCopy<C> for A {}

/// Holds if the `Copying` impl is for the class with any arguments.
#[diagnostic::on_unimplemented(
    message = "`{C}` is `Copying`, but not every `{Self}` is",
    label = "a `copy` property would cut this class down to its base",
    note = "implement `Copying` with the struct's own parameters and bounds"
)]
pub trait EveryInstance<C> {}

#[diagnostic::do_not_recommend]
impl<C> EveryInstance<C> for C {}
