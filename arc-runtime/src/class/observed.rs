//! A field with a `did_set`, which runs once a store is complete and may store again.

use std::marker::PhantomData;
use std::ops::Deref;

use crate::object::teardown::link::{Link, Unlinked};

/// Field number `INDEX` of the class `C`, which is otherwise an `F`.
#[repr(transparent)]
pub struct Observed<F, C, const INDEX: usize>(F, PhantomData<fn(&C)>);

/// A class whose field number `INDEX` has a `did_set`.
pub trait DidSet<Old, const INDEX: usize> {
    /// Calls it.
    fn did_set(&self, old: Old);
}

impl<F, C, const INDEX: usize> Observed<F, C, INDEX> {
    /// Makes the field of a new object.
    #[inline(always)]
    pub fn new(field: F) -> Self {
        Self(field, PhantomData)
    }
}

impl<F, C, const INDEX: usize> Deref for Observed<F, C, INDEX> {
    type Target = F;

    #[inline(always)]
    fn deref(&self) -> &F {
        &self.0
    }
}

impl<F: Link, C, const INDEX: usize> Link for Observed<F, C, INDEX> {
    #[inline]
    fn unlink(self) -> Unlinked {
        self.0.unlink()
    }
}
