//! A qualified field.

use std::panic::{RefUnwindSafe, UnwindSafe};

use super::qualifier::{CopiedRef, Qualifier, StrongRef, UnretainedRef};
use super::threading::{Stamp, Threading};
use crate::handles::storable::{Converted, OwningHandle, Storable};
use crate::object::teardown::link::{Link, Unlinked};

/// What a qualified field really is. Read it with its getter: it never lends a `&T`, since a store
/// could free the object.
pub type Field<Q, M> = UseItsGetterOrSetter<Q, M>;

/// A [`Field`], named for the type errors that show it.
pub struct UseItsGetterOrSetter<Q, M: Threading>(M::Cell<Q>);

// A store is one step, so a panic cannot leave a field half changed.
impl<Q, M: Threading> UnwindSafe for Field<Q, M> {}
impl<Q, M: Threading> RefUnwindSafe for Field<Q, M> {}

impl<Q: Qualifier, M: Threading> Field<Q, M> {
    /// Makes the field of a new object.
    #[inline(always)]
    #[track_caller]
    pub fn new(value: Q::Value, stamp: Stamp) -> Self {
        Self(M::cell(Q::store(Converted(value)), stamp))
    }

    /// The getter.
    #[inline(always)]
    pub fn load(this: &Self) -> Q::Loaded {
        M::load(&this.0)
    }

    /// The setter: takes the new value, stores it, then lets go of the old one.
    #[inline(always)]
    #[track_caller]
    pub fn store<How>(this: &Self, value: impl Storable<Q::Value, How>) {
        drop(M::replace(&this.0, Q::store(value)));
    }

    /// Stores, and gives what the getter would have given.
    #[inline]
    #[track_caller]
    pub(crate) fn replace<How>(this: &Self, value: impl Storable<Q::Value, How>) -> Q::Loaded {
        M::replace(&this.0, Q::store(value)).load()
    }
}

impl<V: Link, M: Threading> Link for Field<StrongRef<V>, M> {
    #[inline]
    fn unlink(self) -> Unlinked {
        M::into_inner(self.0).0.unlink()
    }
}

impl<V: Link, M: Threading> Link for Field<CopiedRef<V>, M> {
    #[inline]
    fn unlink(self) -> Unlinked {
        M::into_inner(self.0).0.0.unlink()
    }
}

impl<V: OwningHandle, M: Threading> Field<UnretainedRef<V>, M> {
    /// The getter of an unretained field.
    ///
    /// # Safety
    /// As for [`Unretained::load`](crate::Unretained::load).
    #[inline]
    pub unsafe fn load_unretained(this: &Self) -> V {
        // SAFETY: the caller vouches that the object is alive (I2).
        let object = unsafe { Self::load(this).load() };
        object
            .map(V::from_strong)
            .or_else(V::nil)
            .unwrap_or_else(|| unreachable!("a never-nil field holds nil"))
    }
}
