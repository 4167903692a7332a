//! What a `for` loop over a borrowed weak collection walks with.

use std::fmt;

use super::table::Live;
use super::weak_key_map::WeakKeyMap;
use super::weak_set::WeakSet;
use super::weak_value_map::WeakValueMap;
use crate::handles::object::Object;
use crate::handles::strong::Strong;

/// The live entries of a weak collection, each as an `Item`. It holds a `T` weakly beside each `P`.
pub struct WeakIter<'a, T: ?Sized + Object, P, Item>(Live<'a, T, P>, fn(Strong<T>, &'a P) -> Item);

impl<T: ?Sized + Object, P, Item> Iterator for WeakIter<'_, T, P, Item> {
    type Item = Item;

    #[inline(always)]
    fn next(&mut self) -> Option<Item> {
        match self.0.load_next() {
            Some((object, payload)) => Some(self.1(object, payload)),
            None => None,
        }
    }
}

impl<T: ?Sized + Object, P, Item> fmt::Debug for WeakIter<'_, T, P, Item> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("WeakIter").finish_non_exhaustive()
    }
}

impl<'a, T: ?Sized + Object> IntoIterator for &'a WeakSet<T> {
    type Item = Strong<T>;
    type IntoIter = WeakIter<'a, T, (), Self::Item>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        WeakIter(self.0.table.live(), |member, ()| member)
    }
}

impl<'a, K: ?Sized + Object, V> IntoIterator for &'a WeakKeyMap<K, V> {
    type Item = (Strong<K>, &'a V);
    type IntoIter = WeakIter<'a, K, V, Self::Item>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        WeakIter(self.table.live(), |key, value| (key, value))
    }
}

impl<'a, K, V: ?Sized + Object> IntoIterator for &'a WeakValueMap<K, V> {
    type Item = (&'a K, Strong<V>);
    type IntoIter = WeakIter<'a, V, K, Self::Item>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        WeakIter(self.table.live(), |value, key| (key, value))
    }
}
