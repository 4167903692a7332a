//! A map that holds its keys weakly.

use std::fmt;

use rustc_hash::FxHashMap;

use crate::handles::object::{Object, ObjectExt, raw};
use crate::handles::strong::Strong;
use crate::handles::weak::Weak;
use crate::object::weak::word::RawWeak;

/// When to sweep out dead entries: each time the map has doubled, so insertion stays constant time
/// on average and dead entries never outnumber the most that were alive at the last sweep.
pub(crate) fn next_sweep(live_entries: usize) -> usize {
    (2 * live_entries).max(8)
}

/// A map from objects, by identity and without owning them, to values. It keeps insertion order.
///
/// A dead key's entry is invisible at once. Its value is dropped by [`purge`](Self::purge), which
/// insertion calls often enough that dead entries do not pile up.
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
    /// `None` where an entry was removed.
    entries: Vec<Option<(Weak<K>, V)>>,
    /// By weak word, which unlike an address is not reused while the entry holds it.
    positions: FxHashMap<usize, usize>,
    sweep_at: usize,
}

impl<K: ?Sized + Object, V> WeakKeyMap<K, V> {
    /// An empty map.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            entries: Vec::new(),
            positions: FxHashMap::with_hasher(rustc_hash::FxBuildHasher),
            sweep_at: 0,
        }
    }

    /// Returns the key's old value. A key that has started to die is not stored.
    #[inline]
    pub fn insert(&mut self, key: &K, value: V) -> Option<V> {
        if self.entries.len() >= self.sweep_at {
            self.purge();
        }
        let key = key.to_weak();
        let position = *self.positions.entry(key.raw()?.0.get()).or_insert(self.entries.len());
        if position == self.entries.len() {
            self.entries.push(None);
        }
        self.entries[position].replace((key, value)).map(|(_, old)| old)
    }

    /// The key's value.
    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        self.entries[*self.positions.get(&word_of(key)?)?].as_ref().map(|(_, value)| value)
    }

    /// The key's value, to change.
    #[inline]
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.entries[*self.positions.get(&word_of(key)?)?].as_mut().map(|(_, value)| value)
    }

    /// Has the key a value?
    #[inline]
    pub fn contains_key(&self, key: &K) -> bool {
        word_of(key).is_some_and(|word| self.positions.contains_key(&word))
    }

    /// Takes the key's value out.
    #[inline]
    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.entries[self.positions.remove(&word_of(key)?)?].take().map(|(_, value)| value)
    }

    /// The live entries, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (Strong<K>, &V)> {
        self.entries.iter().flatten().filter_map(|(key, value)| Some((key.load()?, value)))
    }

    /// Counts the live entries, in linear time.
    #[must_use]
    pub fn len(&self) -> usize {
        self.entries.iter().flatten().filter(|(key, _)| !key.is_nil()).count()
    }

    /// At least [`Self::len`], in constant time.
    pub(crate) fn most_entries(&self) -> usize {
        self.positions.len()
    }

    /// Is no key alive?
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.entries.iter().flatten().all(|(key, _)| key.is_nil())
    }

    /// Removes every entry.
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    /// Every entry that still takes room, dead or alive.
    #[cfg(feature = "diagnostics")]
    pub(crate) fn stored(&self) -> impl Iterator<Item = &(Weak<K>, V)> {
        self.entries.iter().flatten()
    }

    /// Drops the entries of dead keys now.
    pub fn purge(&mut self) {
        let is_dead =
            |entry: &mut Option<(Weak<K>, V)>| entry.as_ref().is_none_or(|(key, _)| key.is_nil());
        // Dropped last, so that a value that panics finds the map whole.
        let dead: Vec<_> = self.entries.extract_if(.., is_dead).collect();
        self.sweep_at = next_sweep(self.entries.len());
        if !dead.is_empty() {
            self.entries.shrink_to(self.sweep_at);
            self.positions.clear();
            self.positions.shrink_to(self.sweep_at);
            let words =
                self.entries.iter().flatten().filter_map(|(key, _)| Some(key.raw()?.0.get()));
            self.positions.extend(words.zip(0..));
        }
    }
}

#[inline]
fn word_of<K: ?Sized + Object>(key: &K) -> Option<usize> {
    // SAFETY: the key is borrowed, so alive (I2) and on its thread (I3).
    unsafe { RawWeak::existing(raw(key)) }.map(|weak| weak.0.get())
}

impl<K: ?Sized + Object, V> Default for WeakKeyMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: ?Sized + Object, V: Clone> Clone for WeakKeyMap<K, V> {
    fn clone(&self) -> Self {
        Self {
            entries: self.entries.clone(),
            positions: self.positions.clone(),
            sweep_at: self.sweep_at,
        }
    }
}

impl<K: ?Sized + Object, V: fmt::Debug> fmt::Debug for WeakKeyMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(key, value)| (key.to_id(), value))).finish()
    }
}
