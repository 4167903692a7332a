//! What derives on a class need of its hidden fields: they compare the base and what the class
//! owns, and ignore the header.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::allocated::{Alloc, Allocated};
use super::field::Field;
use super::observed::Observed;
use super::qualifier::{AutoreleasingRef, CopiedRef, Qualifier, StrongRef, UnretainedRef, WeakRef};
use super::threading::Threading;
use super::var::Var;
use super::var::storage::Storage;
use super::{Class, Fields, Inherited, Root};
use crate::handles::object::{Object, describe};
use crate::handles::storable::OwningHandle;
use crate::handles::strong::Strong;

impl<B: fmt::Debug> fmt::Debug for Inherited<B> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        B::fmt(Self::get(self), f)
    }
}

impl<B: PartialEq> PartialEq for Inherited<B> {
    fn eq(&self, other: &Self) -> bool {
        Self::get(self) == Self::get(other)
    }
}

impl<B: Eq> Eq for Inherited<B> {}

impl<B: PartialOrd> PartialOrd for Inherited<B> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Self::get(self).partial_cmp(Self::get(other))
    }
}

impl<B: Ord> Ord for Inherited<B> {
    fn cmp(&self, other: &Self) -> Ordering {
        Self::get(self).cmp(Self::get(other))
    }
}

impl<B: Hash> Hash for Inherited<B> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Self::get(self).hash(state);
    }
}

impl<M> fmt::Debug for Root<M> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("..")
    }
}

impl<M> PartialEq for Root<M> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<M> Eq for Root<M> {}

impl<M> PartialOrd for Root<M> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<M> Ord for Root<M> {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl<M> Hash for Root<M> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Lets derives on a class follow its owning fields.
macro_rules! derivable {
    ($($qualifier:ident),*) => {$(
        impl<V: fmt::Debug, M: Threading> fmt::Debug for Field<$qualifier<V>, M>
        where
            $qualifier<V>: Qualifier<Loaded = V>,
        {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                cycle_guard::print_once(std::ptr::from_ref(self).addr(),
                    f, |f| Self::load(self).fmt(f))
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

        impl<V: Eq, M: Threading> Eq for Field<$qualifier<V>, M>
            where $qualifier<V>: Qualifier<Loaded = V> {}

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

/// Lets derives on a class see through a wrapper to the `$inner` that `$with` lends.
macro_rules! derivable_through {
    ([$($generics:tt)*] $wrapper:ty, $inner:ident, $with:expr) => {
        impl<$($generics)*> PartialEq for $wrapper where $inner: PartialEq {
            fn eq(&self, other: &Self) -> bool {
                $with(self, |this| $with(other, |other| this == other))
            }
        }

        impl<$($generics)*> Eq for $wrapper where $inner: Eq {}

        impl<$($generics)*> PartialOrd for $wrapper where $inner: PartialOrd {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                $with(self, |this| $with(other, |other| this.partial_cmp(other)))
            }
        }

        impl<$($generics)*> Ord for $wrapper where $inner: Ord {
            fn cmp(&self, other: &Self) -> Ordering {
                $with(self, |this| $with(other, |other| this.cmp(other)))
            }
        }

        impl<$($generics)*> Hash for $wrapper where $inner: Hash {
            fn hash<H: Hasher>(&self, state: &mut H) {
                $with(self, |this| this.hash(state));
            }
        }
    };
}

fn with_observed<F, C, R, const INDEX: usize>(
    field: &Observed<F, C, INDEX>,
    read: impl FnOnce(&F) -> R,
) -> R {
    read(field)
}

derivable_through!([T, S: Storage<T>] Var<T, S>, T, Var::with);
derivable_through!([F, C, const INDEX: usize] Observed<F, C, INDEX>, F, with_observed);

impl<T: fmt::Debug, S: Storage<T>> fmt::Debug for Var<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let field = std::ptr::from_ref(self).addr();
        cycle_guard::print_once(field, f, |f| Self::with(self, |value| value.fmt(f)))
    }
}

impl<F: fmt::Debug, C, const INDEX: usize> fmt::Debug for Observed<F, C, INDEX> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        F::fmt(self, f)
    }
}

/// A new object of a class that derives `Default`.
impl<T: Class<Fields: Default>> Default for Strong<T> {
    #[inline]
    #[track_caller]
    fn default() -> Self {
        let fields = Fields::<T>::default();
        Allocated::init(T::alloc(), fields)
    }
}

/// Prints a field that does not own by its object's class and address, since it usually points
/// back.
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

impl<V: OwningHandle, M: Threading> fmt::Debug for Field<UnretainedRef<V>, M> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Self::load(self).fmt(f)
    }
}

/// A retain cycle is just what people print while debugging, so it must not overflow the stack.
pub(crate) mod cycle_guard {
    use std::cell::RefCell;
    use std::collections::BTreeSet;
    use std::fmt;
    use std::mem::DropGuard;

    thread_local!(static PRINTING: RefCell<BTreeSet<usize>> =
        const { RefCell::new(BTreeSet::new()) });

    pub(crate) fn print_once(
        field: usize,
        f: &mut fmt::Formatter,
        print: impl FnOnce(&mut fmt::Formatter) -> fmt::Result,
    ) -> fmt::Result {
        if PRINTING.try_with(|fields| fields.borrow_mut().insert(field)) == Ok(false) {
            return f.write_str("(cycle)");
        }
        let _visit = DropGuard::new(field, |field| {
            let _ = PRINTING.try_with(|fields| fields.borrow_mut().remove(&field));
        });
        print(f)
    }
}
