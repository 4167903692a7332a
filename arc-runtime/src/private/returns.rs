//! +0 returns and out-parameters.

use std::marker::PhantomData;
use std::panic::Location;

use crate::handles::object::{Object, untyped};
use crate::handles::strong::Strong;
use crate::object::events::{self, Kind};
use crate::pool::current;
use crate::pool::handoff::call_sites;

type Site = &'static Location<'static>;

/// A return type that holds an object.
#[diagnostic::on_unimplemented(
    message = "this attribute applies only to a function that returns an object, and `{Self}` \
               is not one",
    note = "return `Strong<_>` or `Id`, or an `Option` or `Result` of one; or remove the attribute"
)]
pub trait Returned {
    /// The object's type.
    type Object: ?Sized + Object;

    /// Borrows the object, if there is one.
    fn returned_object(&self) -> Option<&Self::Object>;
}

impl<T: ?Sized + Object> Returned for Strong<T> {
    type Object = T;

    #[inline(always)]
    fn returned_object(&self) -> Option<&T> {
        Some(self)
    }
}

#[diagnostic::do_not_recommend]
impl<R: Returned> Returned for Option<R> {
    type Object = R::Object;

    #[inline(always)]
    fn returned_object(&self) -> Option<&R::Object> {
        if let Some(value) = self { value.returned_object() } else { None }
    }
}

#[diagnostic::do_not_recommend]
impl<R: Returned, E> Returned for Result<R, E> {
    type Object = R::Object;

    #[inline(always)]
    fn returned_object(&self) -> Option<&R::Object> {
        if let Ok(value) = self { value.returned_object() } else { None }
    }
}

/// Compiles if the type holds an object.
pub fn assert_returns_object<R: Returned>() {}

/// How a +0 function returns an `R`. The inherent function, which needs `R` to hold an object, beats
/// that of [`NotAnObject`].
pub struct Convention<R>(PhantomData<R>);

impl<R: Returned> Convention<R> {
    /// Runs a body, and returns at +0: an annotated caller takes the reference, and any other shares
    /// it with its pool. As a closure the body keeps its own panic locations and call sites, which
    /// `#[track_caller]` would otherwise give to the function's caller.
    #[inline(always)]
    #[track_caller]
    pub fn autorelease_return_value(body: impl FnOnce() -> R) -> R {
        let value = body();
        if (current::has_pool() || events::ARE_WATCHED)
            && let Some(object) = value.returned_object()
        {
            let site = Location::caller();
            if call_sites::claims(site) {
                untyped(object).report(Kind::Handoff);
            } else if current::has_pool() {
                share_with_pool(object, site);
            }
        }
        value
    }
}

/// Out of line, to keep small every +0 function.
#[inline(never)]
fn share_with_pool<T: ?Sized + Object>(object: &T, site: Site) {
    current::autorelease(untyped(object).retain(), Some(site));
}

/// The return of a type that is only spelled like a handle, such as the user's own `Id`.
pub trait NotAnObject<R> {
    /// Returns the body's value as it is.
    #[inline(always)]
    fn autorelease_return_value(body: impl FnOnce() -> R) -> R {
        body()
    }
}

impl<R> NotAnObject<R> for Convention<R> {}

/// An `#[__autoreleasing]` parameter. When the function ends, what it stored is also autoreleased,
/// which is after any pool of its own has gone. With no pool open, the variable is the only owner.
pub struct OutParameter<'a, T: ?Sized + Object> {
    /// The caller's variable.
    pub slot: &'a mut Option<Strong<T>>,
    /// Held, so that a new object cannot take its address and pass for it.
    original: Option<Strong<T>>,
    site: Site,
}

impl<'a, T: ?Sized + Object> OutParameter<'a, T> {
    /// Starts to watch the variable.
    #[inline]
    #[track_caller]
    pub fn new(slot: &'a mut Option<Strong<T>>) -> Self {
        Self { original: slot.clone(), slot, site: Location::caller() }
    }
}

impl<T: ?Sized + Object> Drop for OutParameter<'_, T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(stored) = self.slot.as_ref()
            && current::has_pool()
            && !self.original.as_ref().is_some_and(|original| Strong::ptr_eq(original, stored))
        {
            share_with_pool::<T>(stored, self.site);
        }
    }
}
