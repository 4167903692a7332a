//! The checks on a class that safety rests on (I1, I3). No impl of the user's can pass one falsely.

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
