//! A map that holds its values weakly.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;

use super::weak_key_map::next_sweep;
use crate::handles::object::{Object, ObjectExt};
use crate::handles::strong::Strong;
use crate::handles::weak::Weak;

/// A hash map that does not own its values: a cache of objects that something else keeps alive.
///
/// A dead value's entry is invisible at once. Its key is dropped by [`purge`](Self::purge), which
/// insertion calls often enough that dead entries do not pile up.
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
#[doc(alias = "NSMapTable")]
pub struct WeakValueMap<K, V: ?Sized + Object> {
    entries: HashMap<K, Weak<V>>,
    sweep_at: usize,
}

impl<K, V: ?Sized + Object> WeakValueMap<K, V> {
    /// An empty map.
    #[must_use]
    pub fn new() -> Self {
        Self { entries: HashMap::new(), sweep_at: 0 }
    }

    /// The live entries, in no set order.
    pub fn iter(&self) -> impl Iterator<Item = (&K, Strong<V>)> {
        self.entries.iter().filter_map(|(key, value)| Some((key, value.load()?)))
    }

    /// Counts the live entries, in linear time.
    #[must_use]
    pub fn len(&self) -> usize {
        self.entries.values().filter(|value| !value.is_nil()).count()
    }

    /// Every entry that still takes room, dead or alive.
    #[cfg(feature = "diagnostics")]
    pub(crate) fn stored(&self) -> &HashMap<K, Weak<V>> {
        &self.entries
    }

    /// Is no value alive?
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.entries.values().all(Weak::is_nil)
    }

    /// Removes every entry.
    pub fn clear(&mut self) {
        *self = Self::new();
    }
}

impl<K: Eq + Hash, V: ?Sized + Object> WeakValueMap<K, V> {
    /// Returns the key's old value, if that is still alive.
    #[inline]
    pub fn insert(&mut self, key: K, value: &V) -> Option<Strong<V>> {
        if self.entries.len() >= self.sweep_at {
            self.purge();
        }
        self.entries.insert(key, value.to_weak())?.load()
    }

    /// The key's value, if it is still alive.
    #[inline]
    pub fn get<Q: ?Sized + Eq + Hash>(&self, key: &Q) -> Option<Strong<V>>
    where
        K: Borrow<Q>,
    {
        self.entries.get(key)?.load()
    }

    /// Has the key a live value?
    #[inline]
    pub fn contains_key<Q: ?Sized + Eq + Hash>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.entries.get(key).is_some_and(|value| !value.is_nil())
    }

    /// Removes the key, and returns its value if that is still alive.
    #[inline]
    pub fn remove<Q: ?Sized + Eq + Hash>(&mut self, key: &Q) -> Option<Strong<V>>
    where
        K: Borrow<Q>,
    {
        self.entries.remove(key)?.load()
    }

    /// Drops the entries of dead values now.
    pub fn purge(&mut self) {
        self.entries.retain(|_, value| !value.is_nil());
        self.sweep_at = next_sweep(self.entries.len());
        self.entries.shrink_to(self.sweep_at);
    }
}

impl<K, V: ?Sized + Object> Default for WeakValueMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Clone, V: ?Sized + Object> Clone for WeakValueMap<K, V> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), sweep_at: self.sweep_at }
    }
}

impl<K: fmt::Debug, V: ?Sized + Object> fmt::Debug for WeakValueMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(key, value)| (key, value.to_id()))).finish()
    }
}
