//! A map that holds its values weakly.
//!
//! A call that names a key drops no key but an equal one.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{BuildHasher, Hash, RandomState};

use super::leftovers::Leftovers;
use super::mortal::{Mortal, assert_mortal};
use super::table::{Entry, Table};
use super::weak_map::whole_map_methods;
use crate::handles::id::ByIdentity;
use crate::handles::object::Object;
use crate::handles::strong::Strong;
use crate::handles::weak::Weak;

/// A hash map that does not own its values: a cache of objects that something else keeps alive.
///
/// A dead value's entry is invisible at once. Dead entries do not pile up: insertion sets their keys
/// aside, and they are dropped when a value that was inserted since then dies.
/// [`purge`](Self::purge) drops them now.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// struct Image;
///
/// let (image, mut cache) = (new!(Image {}), WeakValueMap::<&str, Image>::new());
/// cache.insert("logo", &image);
/// assert!(cache.get("logo").is_some());
/// drop(image);
/// assert!(cache.get("logo").is_none());
/// ```
///
/// No weak collection holds a [`Text`](crate::Text) or a [`Number`](crate::Number), since a short
/// one never dies.
///
/// ```compile_fail,E0283
/// use arc_runtime::prelude::*;
///
/// let names = WeakValueMap::<u32, Text>::new();
/// ```
#[doc(alias = "NSMapTable")]
pub struct WeakValueMap<K, V: ?Sized + Object> {
    pub(crate) table: Table<V, K>,
    pub(crate) leftovers: Leftovers<K>,
    hasher: RandomState,
}

impl<K, V: ?Sized + Object> WeakValueMap<K, V> {
    /// An empty map.
    #[must_use]
    pub fn new<Why>() -> Self
    where
        V: Mortal<Why>,
    {
        Self { table: Table::new(), leftovers: Leftovers::new(), hasher: RandomState::new() }
    }

    /// The live entries, in no set order.
    pub fn iter(&self) -> impl Iterator<Item = (&K, Strong<V>)> {
        self.into_iter()
    }

    whole_map_methods!(weak: "value", owned: "key" of type K);
}

impl<K: Eq + Hash, V: ?Sized + Object> WeakValueMap<K, V> {
    /// Returns the key's old value, if that is still alive.
    ///
    /// # Panics
    /// If the value is a `Text` or a `Number`, since a short one never dies.
    #[inline]
    #[track_caller]
    pub fn insert<Why>(&mut self, key: K, value: &V) -> Option<Strong<V>>
    where
        K: 'static,
        V: Mortal<Why>,
    {
        assert_mortal(value, "be held by a weak collection");
        let digest = self.hasher.hash_one(&key);
        // A place that has been seen dead is never used again, so the entry moves to the end.
        let position = self.table.find(digest, |entry| entry.payload == key);
        let (key, old) = match position.and_then(|position| self.table.take(position)) {
            Some(old) => (old.payload, old.object.load()),
            None => (key, None),
        };
        self.table.push(Entry { object: Weak::from(value), payload: key, digest });
        self.leftovers.tidy(&mut self.table, value);
        old
    }

    #[inline]
    fn position<Q: ?Sized + Eq + Hash>(&self, key: &Q) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        self.table.find(self.hasher.hash_one(key), |entry| entry.payload.borrow() == key)
    }

    /// The key's value, if it is still alive.
    #[inline]
    pub fn get<Q: ?Sized + Eq + Hash>(&self, key: &Q) -> Option<Strong<V>>
    where
        K: Borrow<Q>,
    {
        self.table.get(self.position(key)?)?.object.load()
    }

    /// Has the key a live value?
    #[inline]
    pub fn contains_key<Q: ?Sized + Eq + Hash>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        let entry = self.position(key).and_then(|position| self.table.get(position));
        entry.is_some_and(|entry| !entry.object.is_nil())
    }

    /// Removes the key, and returns its value if that is still alive.
    #[inline]
    pub fn remove<Q: ?Sized + Eq + Hash>(&mut self, key: &Q) -> Option<Strong<V>>
    where
        K: Borrow<Q>,
    {
        self.table.take(self.position(key)?)?.object.load()
    }
}

impl<K, V: ?Sized + Object> Default for WeakValueMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Clone, V: ?Sized + Object> Clone for WeakValueMap<K, V> {
    fn clone(&self) -> Self {
        Self { table: self.table.clone(), leftovers: Leftovers::new(), hasher: self.hasher.clone() }
    }
}

impl<K: fmt::Debug, V: ?Sized + Object> fmt::Debug for WeakValueMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(key, value)| (key, ByIdentity(value)))).finish()
    }
}
