//! The checks on a class that safety rests on (I1, I3). No impl of the user's can pass one falsely.

use super::IfObject;
use crate::class::members::{Unplaced, leaf, link, member};
use crate::handles::object::Object;
use crate::object::teardown::link::{EndingOf, Link};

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

/// As [`member`], for an atomic class.
#[must_use]
pub const fn shared_member<F: ThreadSafe>(ending: EndingOf<F>) -> Unplaced {
    member(ending)
}

/// As [`link`], for an atomic class.
#[must_use]
pub const fn shared_link<F: ThreadSafe + Link>() -> Unplaced {
    link::<F>()
}

/// As [`leaf`], for an atomic class.
#[must_use]
pub const fn shared_leaf<F: ThreadSafe>() -> Unplaced {
    leaf::<F>()
}

mod sealed {
    pub trait NothingImplementsThis {}
}

/// Never implemented. The supertrait stops a false impl.
#[diagnostic::on_unimplemented(
    message = "a class cannot implement `Drop`",
    label = "write `fn dealloc(&self)` in an `#[ownership] impl` of it instead"
)]
pub trait DropImpl: sealed::NothingImplementsThis {}

/// A `Drop` impl has no bounds but its struct's, so under those this method is found.
#[expect(drop_bounds, reason = "it is the impl itself that is looked for")]
impl<T: ?Sized + Object + Drop> IfObject<T> {
    /// Fails for an object that implements `Drop`.
    pub fn drop_impl(self)
    where
        T: DropImpl,
    {
    }
}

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
