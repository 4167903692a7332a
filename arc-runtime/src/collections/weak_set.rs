//! A set that holds its members weakly: a weak-key map with no values, and the same rules.

use std::fmt;

use super::mortal::Mortal;
use super::weak_key_map::WeakKeyMap;
use crate::handles::id::ByIdentity;
use crate::handles::object::Object;
use crate::handles::strong::Strong;

/// The most room that a copy reserves on a guess, since nearly all entries may be dead. Once that is
/// full, it grows eightfold.
const MOST_RESERVED: usize = 128;

/// A set of objects, by identity and without owning them: an observer list. It keeps insertion
/// order. Dead members are invisible at once, and do not pile up.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// struct Observer;
///
/// let (first, second) = (new!(Observer {}), new!(Observer {}));
/// let mut observers = WeakSet::<Observer>::new();
/// observers.insert(&first);
/// observers.insert(&second);
/// drop(first);
/// assert_eq!(observers.to_vec().len(), 1);
/// for observer in &observers {
///     assert!(observer.is_same(&second));
/// }
/// ```
#[doc(alias = "NSHashTable")]
pub struct WeakSet<T: ?Sized + Object>(pub(super) WeakKeyMap<T, ()>);

impl<T: ?Sized + Object> WeakSet<T> {
    /// An empty set.
    #[must_use]
    pub const fn new<Why>() -> Self
    where
        T: Mortal<Why>,
    {
        Self(WeakKeyMap::new())
    }

    /// Returns `false` if it was a member already. An object that has started to die is not stored.
    ///
    /// # Panics
    /// If the object is a `Text` or a `Number`, since a short one never dies.
    #[inline]
    #[track_caller]
    pub fn insert<Why>(&mut self, object: &T) -> bool
    where
        T: Mortal<Why>,
    {
        self.0.insert(object, ()).is_none()
    }

    /// Says whether it was a member.
    #[inline]
    pub fn remove(&mut self, object: &T) -> bool {
        self.0.remove(object).is_some()
    }

    /// Is it a member?
    #[inline]
    pub fn contains(&self, object: &T) -> bool {
        self.0.contains_key(object)
    }

    /// The live members, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = Strong<T>> {
        self.into_iter()
    }

    /// A copy of the live members. Notify from this, so that an observer may change the set.
    #[must_use]
    pub fn to_vec(&self) -> Vec<Strong<T>> {
        let stored = self.0.table.stored_count();
        let mut members = Vec::with_capacity(stored.min(MOST_RESERVED));
        for member in self {
            if members.len() == members.capacity() {
                members.reserve_exact((stored - members.len()).min(7 * members.len()));
            }
            members.push(member);
        }
        members
    }

    /// Counts the live members, one by one.
    #[must_use]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Is no member alive?
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Removes every member.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Frees the room of dead members now.
    pub fn purge(&mut self) {
        self.0.purge();
    }
}

impl<T: ?Sized + Object> Default for WeakSet<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ?Sized + Object> Clone for WeakSet<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<'a, T: ?Sized + Object> Extend<&'a T> for WeakSet<T> {
    fn extend<I: IntoIterator<Item = &'a T>>(&mut self, objects: I) {
        for object in objects {
            self.insert(object);
        }
    }
}

impl<'a, T: ?Sized + Object> FromIterator<&'a T> for WeakSet<T> {
    fn from_iter<I: IntoIterator<Item = &'a T>>(objects: I) -> Self {
        let mut set = Self::new();
        set.extend(objects);
        set
    }
}

impl<T: ?Sized + Object> fmt::Debug for WeakSet<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.iter().map(ByIdentity)).finish()
    }
}
