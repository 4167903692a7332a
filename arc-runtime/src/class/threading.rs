//! Confined or atomic, as types.
//!
//! Each supplies the cell of a qualified field. A cell lends its value only to the qualifier's own
//! load, with events held back (I9).

use std::cell::UnsafeCell;
use std::marker::PhantomData;

use super::qualifier::Qualifier;
use crate::object::count::bias::domain::Domain;
use crate::object::count::bias::record::Outlook;
use crate::object::count::field_lock::FieldLock;
use crate::object::events;
use crate::object::header::Counting;
use crate::platform::flat;

/// The threading of a plain `#[ownership]` class.
pub struct Confined(PhantomData<*const ()>);

/// The threading of an `#[ownership(atomic)]` class.
pub struct Atomic(());

/// The bias domain of the object that is being built.
#[derive(Clone, Copy)]
pub struct Stamp(pub(crate) Domain);

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Confined {}
    impl Sealed for super::Atomic {}
}

/// How a class counts, and how its fields are guarded.
pub trait Threading: sealed::Sealed + 'static {
    /// How its objects are counted.
    const COUNTING: Counting;
    /// What holds a field's value.
    type Cell<Q>;

    /// Makes a field.
    fn cell<Q: Qualifier>(value: Q, stamp: Stamp) -> Self::Cell<Q>;
    /// Reads a field.
    fn load<Q: Qualifier>(cell: &Self::Cell<Q>) -> Q::Loaded;
    /// Stores a value, and returns the old one for the caller to drop.
    fn replace<Q: Qualifier>(cell: &Self::Cell<Q>, value: Q) -> Q;
    /// Takes the value out for good.
    fn into_inner<Q>(cell: Self::Cell<Q>) -> Q;
}

/// The threading of objects that any thread may count.
#[diagnostic::on_unimplemented(
    message = "a confined object cannot be sent or shared between threads",
    label = "this object is counted without atomics",
    note = "write `#[ownership(atomic)]` on its class"
)]
pub trait CrossesThreads: Threading {}

#[diagnostic::do_not_recommend]
impl CrossesThreads for Atomic {}

/// A cell that lends nothing.
pub struct ConfinedCell<Q>(UnsafeCell<Q>);

impl Threading for Confined {
    const COUNTING: Counting = Counting::Confined;
    type Cell<Q> = ConfinedCell<Q>;

    #[inline(always)]
    fn cell<Q: Qualifier>(value: Q, _: Stamp) -> ConfinedCell<Q> {
        ConfinedCell(UnsafeCell::new(value))
    }

    #[inline(always)]
    fn load<Q: Qualifier>(cell: &ConfinedCell<Q>) -> Q::Loaded {
        let _held_back = events::hold_back();
        // SAFETY: the cell is not `Sync` (I3), and a load runs no user code that could store (I9).
        unsafe { flat::borrow(cell.0.get()) }.load()
    }

    #[inline(always)]
    fn replace<Q: Qualifier>(cell: &ConfinedCell<Q>, value: Q) -> Q {
        // SAFETY: the cell is not `Sync` (I3), and no load is under way (I9).
        std::mem::replace(unsafe { flat::borrow_mut(cell.0.get()) }, value)
    }

    #[inline(always)]
    fn into_inner<Q>(cell: ConfinedCell<Q>) -> Q {
        cell.0.into_inner()
    }
}

#[inline(always)]
fn reported<Q: Qualifier>(loaded: Q::Loaded) -> Q::Loaded {
    if events::ARE_WATCHED {
        Q::report_retain(&loaded);
    }
    loaded
}

impl Threading for Atomic {
    const COUNTING: Counting = Counting::Atomic;
    type Cell<Q> = FieldLock<Q>;

    #[inline(always)]
    fn cell<Q: Qualifier>(value: Q, stamp: Stamp) -> FieldLock<Q> {
        FieldLock::new(value, stamp.0)
    }

    #[inline(always)]
    fn load<Q: Qualifier>(cell: &FieldLock<Q>) -> Q::Loaded {
        #[inline(never)]
        fn load_shared<Q: Qualifier>(cell: &FieldLock<Q>, outlook: Outlook) -> Q::Loaded {
            #[inline(never)]
            fn load_locked<Q: Qualifier>(cell: &FieldLock<Q>) -> Q::Loaded {
                let _held_back = events::hold_back();
                cell.read_locked(Q::load)
            }
            match Q::load_unlocked(cell, outlook) {
                Some(loaded) => reported::<Q>(loaded),
                None => load_locked(cell),
            }
        }
        let outlook = Outlook::now();
        if let Some(record) = outlook.record_if_expecting_own() {
            // SAFETY: qualifiers are sealed, and each one's `load_within` only retains (I4).
            #[expect(clippy::redundant_closure_for_method_calls, reason = "only a closure inlines")]
            let loaded = unsafe {
                cell.read_if_owned(
                    record,
                    #[inline(always)]
                    |value, section| value.load_within(section),
                )
            };
            if let Some(loaded) = loaded {
                return reported::<Q>(loaded);
            }
        }
        load_shared(cell, outlook)
    }

    #[inline(always)]
    fn replace<Q: Qualifier>(cell: &FieldLock<Q>, value: Q) -> Q {
        cell.replace(value)
    }

    #[inline(always)]
    fn into_inner<Q>(cell: FieldLock<Q>) -> Q {
        cell.into_inner()
    }
}
