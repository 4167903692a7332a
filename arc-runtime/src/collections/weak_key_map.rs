//! A map that holds its keys weakly.
//!
//! Only the key's own value is handed back or dropped by a call that names a key.

use std::fmt;

use super::identity::Identity;
use super::leftovers::Leftovers;
use super::mortal::{Mortal, assert_mortal};
use super::table::{Entry, Table};
use super::weak_map::whole_map_methods;
use crate::handles::id::ByIdentity;
use crate::handles::object::Object;
use crate::handles::strong::Strong;
use crate::handles::weak::Weak;

/// A map from objects, by identity and without owning them, to values. It keeps insertion order.
///
/// A dead key's entry is invisible at once, except to the key's own `dealloc` hook. Dead entries do
/// not pile up: insertion sets their values aside, and they are dropped when a key that was inserted
/// since then dies. [`purge`](Self::purge) drops them now.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// struct View;
///
/// let (view, mut heights) = (new!(View {}), WeakKeyMap::<View, u32>::new());
/// heights.insert(&view, 44);
/// assert_eq!(heights.get(&view), Some(&44));
/// drop(view);
/// assert!(heights.is_empty());
/// ```
#[doc(alias = "NSMapTable")]
pub struct WeakKeyMap<K: ?Sized + Object, V> {
    pub(crate) table: Table<K, V>,
    pub(crate) leftovers: Leftovers<V>,
}

impl<K: ?Sized + Object, V> WeakKeyMap<K, V> {
    /// An empty map.
    #[must_use]
    pub const fn new<Why>() -> Self
    where
        K: Mortal<Why>,
    {
        Self { table: Table::new(), leftovers: Leftovers::new() }
    }

    /// Returns the key's old value. A key that has started to die is not stored.
    ///
    /// # Panics
    /// If the key is a `Text` or a `Number`, since a short one never dies.
    #[inline]
    #[track_caller]
    pub fn insert<Why>(&mut self, key: &K, value: V) -> Option<V>
    where
        K: Mortal<Why>,
        V: 'static,
    {
        assert_mortal(key, "be held by a weak collection");
        let object = Weak::from(key);
        let identity = Identity::of_watched(key, &object)?;
        if let Some(position) = self.position_of(identity) {
            return Some(std::mem::replace(self.table.payload_mut(position)?, value));
        }
        identity.keep_for_dealloc(key);
        self.table.push(Entry { object, payload: value, digest: identity.digest() });
        self.leftovers.tidy(&mut self.table, key);
        None
    }

    #[inline]
    fn position_of(&self, identity: Identity) -> Option<usize> {
        self.table.find(identity.digest(), |entry| identity.has_word_of(entry))
    }

    #[inline]
    fn position(&self, key: &K) -> Option<usize> {
        self.position_of(Identity::of(key)?)
    }

    /// The key's value.
    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        self.table.get(self.position(key)?).map(|entry| &entry.payload)
    }

    /// The key's value, to change.
    #[inline]
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.table.payload_mut(self.position(key)?)
    }

    /// Has the key a value?
    #[inline]
    pub fn contains_key(&self, key: &K) -> bool {
        self.position(key).is_some()
    }

    /// Takes the key's value out.
    #[inline]
    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.table.take(self.position(key)?).map(|entry| entry.payload)
    }

    /// The live entries, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (Strong<K>, &V)> {
        self.into_iter()
    }

    whole_map_methods!(weak: "key", owned: "value" of type V);
}

impl<K: ?Sized + Object, V> Default for WeakKeyMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: ?Sized + Object, V: Clone> Clone for WeakKeyMap<K, V> {
    fn clone(&self) -> Self {
        Self { table: self.table.clone(), leftovers: Leftovers::new() }
    }
}

impl<K: ?Sized + Object, V: fmt::Debug> fmt::Debug for WeakKeyMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(key, value)| (ByIdentity(key), value))).finish()
    }
}
