//! A qualified field.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::object::{Object, describe};
use super::qualifier::{AutoreleasingRef, CopiedRef, Qualifier, StrongRef, UnretainedRef, WeakRef};
use super::storable::{Reference, Storable};
use super::threading::{Stamp, Threading};

/// What a qualified field really is. Read it with its getter: it never lends a `&T`, since a store
/// could free the object.
pub struct Field<Q, M: Threading>(M::Cell<Q>);

// A store is one step, so a panic cannot leave a field half changed.
impl<Q, M: Threading> UnwindSafe for Field<Q, M> {}
impl<Q, M: Threading> RefUnwindSafe for Field<Q, M> {}

impl<Q: Qualifier, M: Threading> Field<Q, M> {
    /// Makes the field of a new object.
    #[inline(always)]
    #[track_caller]
    pub fn new<How>(value: impl Storable<Q::Value, How>, stamp: Stamp) -> Self {
        Self(M::cell(Q::store(value), stamp))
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
}

impl<V: Reference, M: Threading> Field<UnretainedRef<V>, M> {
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

/// Lets derives on a class follow its owning fields.
macro_rules! derivable {
    ($($qualifier:ident),*) => {$(
        impl<V: fmt::Debug, M: Threading> fmt::Debug for Field<$qualifier<V>, M>
        where
            $qualifier<V>: Qualifier<Loaded = V>,
        {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                cycle_guard::print_once(std::ptr::from_ref(self).addr(), f, |f| Self::load(self).fmt(f))
            }
        }

        impl<V: PartialEq, M: Threading> PartialEq for Field<$qualifier<V>, M>
        where
            $qualifier<V>: Qualifier<Loaded = V>,
        {
            fn eq(&self, other: &Self) -> bool {
                Self::load(self) == Self::load(other)
            }
        }

        impl<V: Eq, M: Threading> Eq for Field<$qualifier<V>, M> where $qualifier<V>: Qualifier<Loaded = V> {}

        impl<V: PartialOrd, M: Threading> PartialOrd for Field<$qualifier<V>, M>
        where
            $qualifier<V>: Qualifier<Loaded = V>,
        {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Self::load(self).partial_cmp(&Self::load(other))
            }
        }

        impl<V: Ord, M: Threading> Ord for Field<$qualifier<V>, M>
        where
            $qualifier<V>: Qualifier<Loaded = V>,
        {
            fn cmp(&self, other: &Self) -> Ordering {
                Self::load(self).cmp(&Self::load(other))
            }
        }

        impl<V: Hash, M: Threading> Hash for Field<$qualifier<V>, M>
        where
            $qualifier<V>: Qualifier<Loaded = V>,
        {
            fn hash<H: Hasher>(&self, state: &mut H) {
                Self::load(self).hash(state);
            }
        }
    )*};
}

derivable!(StrongRef, CopiedRef);

/// Prints a field that does not own by its object's class and address, since it usually points back.
macro_rules! debug_without_following {
    ($($qualifier:ident),*) => {$(
        impl<T: ?Sized + Object, M: Threading> fmt::Debug for Field<$qualifier<T>, M> {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                match Self::load(self) {
                    Some(object) => describe::<T>(&object, f),
                    None => f.write_str("None"),
                }
            }
        }
    )*};
}

debug_without_following!(WeakRef, AutoreleasingRef);

impl<V: Reference, M: Threading> fmt::Debug for Field<UnretainedRef<V>, M> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Self::load(self).fmt(f)
    }
}

/// A retain cycle is just what people print while debugging, so it must not overflow the stack.
mod cycle_guard {
    use std::cell::RefCell;
    use std::collections::BTreeSet;
    use std::fmt;

    thread_local!(static PRINTING: RefCell<BTreeSet<usize>> = const { RefCell::new(BTreeSet::new()) });

    struct Visit(usize);

    impl Drop for Visit {
        fn drop(&mut self) {
            let _ = PRINTING.try_with(|fields| fields.borrow_mut().remove(&self.0));
        }
    }

    pub(super) fn print_once(
        field: usize,
        f: &mut fmt::Formatter,
        print: impl FnOnce(&mut fmt::Formatter) -> fmt::Result,
    ) -> fmt::Result {
        if PRINTING.try_with(|fields| fields.borrow_mut().insert(field)) == Ok(false) {
            return f.write_str("(cycle)");
        }
        let _visit = Visit(field);
        print(f)
    }
}
