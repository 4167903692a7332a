//! A qualified field.
//!
//! It joins a qualifier, which says what is kept, to a threading, which guards it. A value is made
//! before a store and the old one dropped after it, so no user code runs inside one (I9).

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

// Every class calls these. A free function compiles sooner than an associated one.

/// Makes the field of a new object.
#[inline(always)]
#[track_caller]
pub fn new_field<Q: Qualifier, M: Threading>(value: Q::Value, stamp: Stamp) -> Field<Q, M> {
    UseItsGetterOrSetter(M::cell(Q::store(Converted(value)), stamp))
}

/// Makes it in its place, or panics having written nothing.
///
/// # Safety
/// The place is aligned, has room for the field, and is the caller's to write.
#[inline(always)]
#[track_caller]
pub unsafe fn write_field<Q: Qualifier, M: Threading>(
    place: *mut Field<Q, M>,
    value: Q::Value,
    stamp: Stamp,
) {
    let field = new_field(value, stamp);
    // SAFETY: the place is the caller's unused memory, so nothing there needs dropping (I10).
    unsafe { std::ptr::write(place, field) }
}

/// The getter.
#[inline(always)]
pub fn load_field<Q: Qualifier, M: Threading>(field: &Field<Q, M>) -> Q::Loaded {
    M::load(&field.0)
}

/// The setter: takes the new value, stores it, then lets go of the old one.
#[inline(always)]
#[track_caller]
pub fn store_field<Q: Qualifier, M: Threading, How>(
    field: &Field<Q, M>,
    value: impl Storable<Q::Value, How>,
) {
    drop(M::replace(&field.0, Q::store(value)));
}

impl<Q: Qualifier, M: Threading> Field<Q, M> {
    #[inline(always)]
    pub(crate) fn load(this: &Self) -> Q::Loaded {
        load_field(this)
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
    /// Something owns the object throughout the call, or its `dealloc` hook is running. If it is
    /// a [`Boxed`](crate::Boxed), its value is not being changed or taken out through its handle.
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
