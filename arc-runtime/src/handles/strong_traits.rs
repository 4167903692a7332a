//! The standard traits that `Strong` forwards to its object.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::error::Error;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::object::Object;
use super::strong::Strong;

impl<T: ?Sized + Object> Unpin for Strong<T> {}

impl<T: ?Sized + Object + RefUnwindSafe> UnwindSafe for Strong<T> {}

impl<T: ?Sized + Object> From<&T> for Strong<T> {
    #[inline]
    fn from(object: &T) -> Self {
        Self::from_ref(object)
    }
}

impl<T: ?Sized + Object> AsRef<T> for Strong<T> {
    fn as_ref(&self) -> &T {
        self
    }
}

impl<T: ?Sized + Object> Borrow<T> for Strong<T> {
    fn borrow(&self) -> &T {
        self
    }
}

impl<T: ?Sized + Object + fmt::Debug> fmt::Debug for Strong<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: ?Sized + Object + fmt::Display> fmt::Display for Strong<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: ?Sized + Object> fmt::Pointer for Strong<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Pointer::fmt(&Self::as_ptr(self).cast::<()>(), f)
    }
}

impl<T: ?Sized + Object + Error> Error for Strong<T> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        T::source(self)
    }
}

impl<T: ?Sized + Object + PartialEq> PartialEq for Strong<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        T::eq(self, other)
    }
}

impl<T: ?Sized + Object + Eq> Eq for Strong<T> {}

impl<T: ?Sized + Object + PartialOrd> PartialOrd for Strong<T> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        T::partial_cmp(self, other)
    }
}

impl<T: ?Sized + Object + Ord> Ord for Strong<T> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        T::cmp(self, other)
    }
}

impl<T: ?Sized + Object + Hash> Hash for Strong<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        T::hash(self, state);
    }
}
