//! The conversions that `Rc` has, and the standard traits that a box forwards to its value.

macro_rules! std_traits {
    ($class:ident $(, $auto:ident)*) => { const _: () = {
        use std::borrow::{Borrow, Cow};
        use std::cmp::Ordering;
        use std::error::Error;
        use std::fmt;
        use std::hash::{Hash, Hasher};

        traits::conversions! { $class, |value|
            [T: 'static $(+ $auto)*] T => T: storage::new(value);
            [T: 'static $(+ $auto)*] Box<T> => T: storage::new(*value);
            [E: Clone + 'static $(+ $auto)*] &[E] => [E]: storage::from_slice(value);
            [E: 'static $(+ $auto)*] Vec<E> => [E]: storage::from_vec(value);
            [E: 'static $(+ $auto)*] Box<[E]> => [E]: storage::from_vec(value.into_vec());
            [E: 'static $(+ $auto)*, const N: usize] [E; N] => [E]: storage::from_vec(value.into());
            [] &str => str: storage::from_str(value);
            [] String => str: storage::from_str(&value);
            [] Box<str> => str: storage::from_str(&value);
            [] Cow<'_, str> => str: storage::from_str(&value);
        }

        impl<E: 'static $(+ $auto)*> FromIterator<E> for Strong<$class<[E]>> {
            #[track_caller]
            fn from_iter<I: IntoIterator<Item = E>>(items: I) -> Self {
                storage::from_vec(items.into_iter().collect())
            }
        }

        impl<T: ?Sized + Boxable> Default for Strong<$class<T>>
        where
            Box<T>: Default,
            Self: From<Box<T>>,
        {
            #[track_caller]
            fn default() -> Self {
                Box::<T>::default().into()
            }
        }

        impl<T: ?Sized + Boxable> Borrow<T> for Strong<$class<T>> {
            fn borrow(&self) -> &T {
                self
            }
        }

        impl<T: ?Sized + Boxable> Strong<$class<T>> {
            /// Borrows the value. The handle is `AsRef` of the box too, so the trait's method would
            /// need its type spelled out.
            #[inline(always)]
            #[must_use]
            #[expect(clippy::should_implement_trait, reason = "it does, and this picks the impl")]
            pub fn as_ref(&self) -> &T {
                self
            }
        }

        impl<T: ?Sized + Boxable> AsRef<T> for Strong<$class<T>> {
            fn as_ref(&self) -> &T {
                self
            }
        }

        impl<T: ?Sized + Boxable + PartialEq> PartialEq for $class<T> {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                T::eq(self, other)
            }
        }

        impl<T: ?Sized + Boxable + Eq> Eq for $class<T> {}

        impl<T: ?Sized + Boxable + PartialOrd> PartialOrd for $class<T> {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                T::partial_cmp(self, other)
            }
        }

        impl<T: ?Sized + Boxable + Ord> Ord for $class<T> {
            #[inline]
            fn cmp(&self, other: &Self) -> Ordering {
                T::cmp(self, other)
            }
        }

        impl<T: ?Sized + Boxable + Hash> Hash for $class<T> {
            #[inline]
            fn hash<H: Hasher>(&self, state: &mut H) {
                T::hash(self, state);
            }
        }

        impl<T: ?Sized + Boxable + fmt::Debug> fmt::Debug for $class<T> {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                T::fmt(self, f)
            }
        }

        impl<T: ?Sized + Boxable + fmt::Display> fmt::Display for $class<T> {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                T::fmt(self, f)
            }
        }

        impl<T: ?Sized + Boxable + Error> Error for $class<T> {
            fn source(&self) -> Option<&(dyn Error + 'static)> {
                T::source(self)
            }
        }
    }; };
}

/// Each line is the generics, what is converted, the value that it becomes, and how.
macro_rules! conversions {
    ($class:ident, |$value:ident| $([$($generics:tt)*] $from:ty => $to:ty: $body:expr;)*) => {$(
        impl<$($generics)*> From<$from> for Strong<$class<$to>> {
            #[inline]
            #[track_caller]
            fn from($value: $from) -> Self {
                $body
            }
        }
    )*};
}

pub(super) use {conversions, std_traits};
