//! What `super` calls, and the checks that refuse a mistake in a hierarchy. Safety rests on none of
//! them.

use std::marker::PhantomData;

use crate::class::dispatch::Inherits;
use crate::class::{Class, base_of};

/// A class that extends another.
#[diagnostic::on_unimplemented(
    message = "`super` needs a base class, and `{Self}` has none",
    label = "this is not in a subclass",
    note = "write `#[ownership(extends = Base)]` on the struct"
)]
pub trait Subclass<Base> {
    /// Sees the object as that class.
    fn base(&self) -> &Base;
}

#[diagnostic::do_not_recommend]
impl<C: Class<__Base = Base>, Base: Class> Subclass<Base> for C {
    #[inline(always)]
    fn base(&self) -> &Base {
        base_of(self)
    }
}

/// It never applies. With only one impl to try, the compiler would infer a base for a class that
/// has none, and go on to a second error.
#[diagnostic::do_not_recommend]
impl<C: Class<__Base = NoBodies>> Subclass<NoBodies> for C {
    fn base(&self) -> &NoBodies {
        base_of(self)
    }
}

/// What `super` stands for.
#[inline(always)]
pub fn superclass<C: ?Sized + Subclass<Base>, Base>(object: &C) -> &Base {
    object.base()
}

/// Asks whether an ancestor of `C` has an overridable method of this name. The inherent methods
/// apply if so, and beat those of [`NotInherited`].
pub struct IfInherited<C: ?Sized, const NAME: u64, M>(pub PhantomData<(M, C)>);

impl<C: ?Sized + Inherits<NAME, M>, const NAME: u64, M> IfInherited<C, NAME, M> {
    /// Fails, for a method that has the name and no `#[overrides]`.
    pub fn redefine(self)
    where
        C: MarkedAsOverride,
    {
    }

    /// Gives the base, whose hidden body `super` must call in order not to dispatch.
    #[inline(always)]
    pub fn bodies<Base>(self, base: &Base) -> Option<&Base> {
        Some(base)
    }
}

/// Stands where the base would, in the branch of a `super` call that is never taken.
pub enum NoBodies {}

/// The answers of [`IfInherited`] for any other name.
pub trait NotInherited: Sized {
    /// Passes.
    fn redefine(self) {}

    /// The method has no hidden body, and `super` calls it as it is.
    #[inline(always)]
    fn bodies<Base>(self, _: &Base) -> Option<NoBodies> {
        None
    }
}

impl<C: ?Sized, const NAME: u64> NotInherited for IfInherited<C, NAME, ()> {}

/// Never implemented.
#[diagnostic::on_unimplemented(
    message = "an ancestor of `{Self}` has an overridable method of this name",
    label = "calls through the base class would not reach this method",
    note = "put `#[overrides]` on it, or give it another name"
)]
pub trait MarkedAsOverride {}

/// A generic class whose struct has the bound with this hash.
#[diagnostic::on_unimplemented(
    message = "the struct of `{Self}` does not have this bound",
    label = "`#[overrides]` and `#[after_init]` must apply to every instance of the class",
    note = "write the same bound on the struct, or move those methods to an impl without it"
)]
pub trait HasBound<const BOUND: u64> {}

/// Compiles if the class's struct has the bound.
pub const fn assert_has_bound<C: HasBound<BOUND>, const BOUND: u64>() {}

/// Compiles if the type is a class.
pub fn assert_class<C: Class>() {}
