//! `Dictionary`: a map that owns its objects and changes through `&self`.
//!
//! A key's `Hash` and `Eq` are user code, so they run outside the lock (I9). The table is indexed by
//! finished hashes, and a search takes each key with the right hash out to compare it.

use std::borrow::Borrow;
use std::collections::{HashMap, hash_map};
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher, RandomState};
use std::mem;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::LazyLock;
use std::{slice, vec};

use super::contents::{Container, Contents};
use super::key::Key;
use crate::class::derives::cycle_guard;
use crate::handles::object::Object;
use crate::handles::storable::{Itself, Owned, Storable};
use crate::handles::strong::Strong;
use crate::platform::sync::constructor;

/// Passes on a hash that is finished already.
#[derive(Default)]
struct Finished(u64);

impl Hasher for Finished {
    fn write(&mut self, _: &[u8]) {
        unreachable!("the table's keys are hashes");
    }

    #[inline(always)]
    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

#[inline]
fn hash_of(key: &(impl Hash + ?Sized)) -> u64 {
    static KEYS: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    KEYS.hash_one(key)
}

/// Numbers a table's entries in the order of their insertion.
type Serial = u64;

struct Entry<K, T: ?Sized + Object> {
    serial: Serial,
    key: Key<K>,
    object: Strong<T>,
}

impl<K, T: ?Sized + Object> Clone for Entry<K, T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { serial: self.serial, key: self.key.clone(), object: self.object.clone() }
    }
}

/// The entries of one hash, in order of serial. There is nearly always one, which needs no list.
#[derive(Clone)]
enum Bucket<E> {
    One(E),
    Many(Vec<E>),
}

impl<E> Bucket<E> {
    fn entries(&self) -> &[E] {
        match self {
            Self::One(entry) => slice::from_ref(entry),
            Self::Many(entries) => entries,
        }
    }

    fn entries_mut(&mut self) -> &mut [E] {
        match self {
            Self::One(entry) => slice::from_mut(entry),
            Self::Many(entries) => entries,
        }
    }

    fn push(&mut self, entry: E) {
        *self = match mem::replace(self, Self::Many(Vec::new())) {
            Self::One(first) => Self::Many(vec![first, entry]),
            Self::Many(mut entries) => {
                entries.push(entry);
                Self::Many(entries)
            }
        };
    }
}

struct Table<K, T: ?Sized + Object> {
    by_hash: HashMap<u64, Bucket<Entry<K, T>>, BuildHasherDefault<Finished>>,
    len: usize,
    next_serial: Serial,
}

impl<K, T: ?Sized + Object> Clone for Table<K, T> {
    fn clone(&self) -> Self {
        Self { by_hash: self.by_hash.clone(), ..*self }
    }
}

// SAFETY: it holds its handles by value (I3).
unsafe impl<K, T: ?Sized + Object> Container for Table<K, T> {
    type Member = T;
    const EMPTY: Self =
        Self { by_hash: HashMap::with_hasher(BuildHasherDefault::new()), len: 0, next_serial: 0 };
}

impl<K, T: ?Sized + Object> Table<K, T> {
    /// The first entry with the hash, from a serial on.
    #[inline(always)]
    fn candidate(&self, hash: u64, from: Serial) -> Option<&Entry<K, T>> {
        match self.by_hash.get(&hash)? {
            Bucket::One(entry) if entry.serial < from => None,
            Bucket::One(entry) => Some(entry),
            Bucket::Many(all) => all.get(all.partition_point(|entry| entry.serial < from)),
        }
    }

    /// The list that has the entry, and its place there.
    fn locate(&mut self, hash: u64, serial: Serial) -> Option<(&mut [Entry<K, T>], usize)> {
        let entries = self.by_hash.get_mut(&hash)?.entries_mut();
        let index = entries.binary_search_by_key(&serial, |entry| entry.serial).ok()?;
        Some((entries, index))
    }

    #[inline]
    fn add(&mut self, hash: u64, key: Key<K>, object: Strong<T>) {
        // Room for a few at once spares a small table its first rehash.
        if self.len == 0 {
            self.by_hash.reserve(7);
        }
        let entry = Entry { serial: self.next_serial, key, object };
        match self.by_hash.entry(hash) {
            hash_map::Entry::Vacant(place) => _ = place.insert(Bucket::One(entry)),
            hash_map::Entry::Occupied(bucket) => bucket.into_mut().push(entry),
        }
        self.next_serial += 1;
        self.len += 1;
    }

    fn remove(&mut self, hash: u64, serial: Serial) -> Option<Entry<K, T>> {
        let (_, index) = self.locate(hash, serial)?;
        self.len -= 1;
        match self.by_hash.remove(&hash)? {
            Bucket::One(entry) => Some(entry),
            Bucket::Many(mut entries) => {
                let entry = entries.remove(index);
                if !entries.is_empty() {
                    self.by_hash.insert(hash, Bucket::Many(entries));
                }
                Some(entry)
            }
        }
    }
}

/// A map from keys to objects that changes through `&self`, as `NSMutableDictionary` does.
///
/// Like an [`Array`](crate::Array) it lends nothing, so a loop, a `dealloc` or a key's own `Hash`
/// may use it. It is `Send + Sync` if its keys and objects are, and then each method is one atomic
/// step unless it says otherwise. Its order is arbitrary.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// let ages = Dictionary::<String, Number>::new();
/// ages.insert("Ann".into(), Number::new(31));
/// assert_eq!(ages.get("Ann"), Some(Number::new(31)));
/// for (name, _) in &ages {
///     ages.remove(&name);
/// }
/// assert!(ages.is_empty());
/// ```
#[doc(alias("NSMutableDictionary", "NSDictionary"))]
pub struct Dictionary<K, T: ?Sized + Object>(Contents<Table<K, T>>);

// A change is one step, so a panic cannot leave it half made.
impl<K, T: ?Sized + Object> UnwindSafe for Dictionary<K, T> {}
impl<K, T: ?Sized + Object> RefUnwindSafe for Dictionary<K, T> {}

impl<K, T: ?Sized + Object> Dictionary<K, T> {
    constructor! {
        /// An empty dictionary. It allocates nothing.
        #[must_use]
        pub fn new() -> Self {
            Self(Contents::new())
        }
    }

    /// How many entries it has.
    pub fn len(&self) -> usize {
        self.0.read(|table| table.len)
    }

    /// Has it none?
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Calls `visit` with each entry of a snapshot.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(&K, &Strong<T>)) {
        if let Some(table) = self.0.snapshot() {
            table
                .by_hash
                .values()
                .flat_map(Bucket::entries)
                .for_each(|entry| visit(&entry.key, &entry.object));
        }
    }

    fn list<I>(&self, item: impl Fn(&K, &Strong<T>) -> I) -> vec::IntoIter<I> {
        let mut items = Vec::with_capacity(self.len());
        self.for_each(|key, object| items.push(item(key, object)));
        items.into_iter()
    }

    /// Walks the entries that it has now, whatever happens to it meanwhile.
    pub fn iter(&self) -> vec::IntoIter<(K, Strong<T>)>
    where
        K: Clone,
    {
        self.list(|key, object| (key.clone(), object.clone()))
    }

    /// The keys that it has now.
    pub fn keys(&self) -> vec::IntoIter<K>
    where
        K: Clone,
    {
        self.list(|key, _| key.clone())
    }

    /// The objects that it has now.
    pub fn values(&self) -> vec::IntoIter<Strong<T>> {
        self.list(|_, object| object.clone())
    }

    /// Asks `keep` about each entry of a snapshot, then removes those that it refused. An entry that
    /// has been given another object meanwhile stays.
    pub fn retain(&self, mut keep: impl FnMut(&K, &T) -> bool) {
        let Some(snapshot) = self.0.snapshot() else { return };
        let entries = (snapshot.by_hash.iter())
            .flat_map(|(hash, bucket)| bucket.entries().iter().map(move |entry| (*hash, entry)));
        let refused: Vec<_> =
            entries.filter(|(_, entry)| !keep(&entry.key, &entry.object)).collect();
        if refused.is_empty() {
            return;
        }
        let mut removed = Vec::new();
        let mut editing = self.0.edit();
        let table = editing.container();
        for (hash, entry) in refused {
            if let Some((entries, index)) = table.locate(hash, entry.serial)
                && Strong::ptr_eq(&entries[index].object, &entry.object)
            {
                removed.extend(table.remove(hash, entry.serial));
            }
        }
        drop(editing);
    }

    /// Removes every entry.
    #[doc(alias = "removeAllObjects")]
    pub fn clear(&self) {
        let mut editing = self.0.edit();
        let table = editing.container();
        // The serials go on, since a search may be under way.
        let old = mem::replace(table, Table { next_serial: table.next_serial, ..Table::EMPTY });
        drop(editing);
        drop(old);
    }
}

impl<K: Hash + Eq, T: ?Sized + Object> Dictionary<K, T> {
    /// Compares the key with each entry from a serial on, and moves that past those it has seen.
    #[inline(always)]
    fn find<Q>(&self, hash: u64, key: &Q, from: &mut Serial) -> Option<Entry<K, T>>
    where
        K: Borrow<Q>,
        Q: Eq + ?Sized,
    {
        loop {
            let entry = self.0.read(
                #[inline(always)]
                |table| Some(table.candidate(hash, *from)?.clone()),
            )?;
            *from = entry.serial + 1;
            if K::borrow(&entry.key) == key {
                return Some(entry);
            }
        }
    }

    /// The object for a key.
    #[doc(alias = "objectForKey")]
    #[inline]
    pub fn get<Q>(&self, key: &Q) -> Option<Strong<T>>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        Some(self.find(hash_of(key), key, &mut 0)?.object)
    }

    /// Has it an entry for the key?
    pub fn contains_key<Q>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        self.get(key).is_some()
    }

    /// Adds an entry, or gives the object of the one that the key has.
    fn put(&self, key: K, object: Strong<T>, if_present: IfPresent) -> Option<Strong<T>> {
        self.0.prepare_for(&object);
        let (hash, key, mut from) = (hash_of(&key), Key::new(key), 0);
        loop {
            let mut editing = self.0.edit();
            let table = editing.container();
            if table.candidate(hash, from).is_none() {
                table.add(hash, key, object);
                return None;
            }
            drop(editing);
            let Some(found) = self.find::<K>(hash, &key, &mut from) else { continue };
            if if_present == IfPresent::Keep {
                return Some(found.object);
            }
            if let Some((entries, index)) = self.0.edit().container().locate(hash, found.serial) {
                return Some(mem::replace(&mut entries[index].object, object));
            }
        }
    }

    /// Sets the object for a key, and returns the one that it had. It takes what a setter does.
    #[doc(alias = "setObject")]
    pub fn insert<M>(&self, key: K, object: impl Storable<Strong<T>, M>) -> Option<Strong<T>> {
        self.put(key, object.into_value(), IfPresent::Replace)
    }

    /// The object for a key, which is made and inserted if there is none. Threads that race may
    /// each make one, and all get the same.
    pub fn get_or_insert_with<V: Storable<Strong<T>, M>, M>(
        &self,
        key: K,
        make: impl FnOnce() -> V,
    ) -> Strong<T> {
        self.get(&key).unwrap_or_else(|| {
            let object = make().into_value();
            self.put(key, object.clone(), IfPresent::Keep).unwrap_or(object)
        })
    }

    /// Takes out the object for a key.
    #[doc(alias = "removeObjectForKey")]
    pub fn remove<Q>(&self, key: &Q) -> Option<Strong<T>>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let (hash, mut from) = (hash_of(key), 0);
        loop {
            let found = self.find(hash, key, &mut from)?;
            let removed = self.0.edit().container().remove(hash, found.serial);
            if let Some(removed) = removed {
                return Some(removed.object);
            }
        }
    }

    /// Inserts the entries, one step for each.
    pub fn extend<V: Storable<Strong<T>, M>, M>(&self, entries: impl IntoIterator<Item = (K, V)>) {
        for (key, object) in entries {
            self.insert(key, object);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum IfPresent {
    Keep,
    Replace,
}

impl<K, T: ?Sized + Object> Default for Dictionary<K, T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Another dictionary of the same keys and objects.
impl<K, T: ?Sized + Object> Clone for Dictionary<K, T> {
    fn clone(&self) -> Self {
        Self(self.0.share())
    }
}

impl<K: Hash + Eq, T: ?Sized + Object> FromIterator<(K, Strong<T>)> for Dictionary<K, T> {
    fn from_iter<I: IntoIterator<Item = (K, Strong<T>)>>(entries: I) -> Self {
        let dictionary = Self::new();
        dictionary.extend::<_, Owned<Itself>>(entries);
        dictionary
    }
}

impl<K: Hash + Eq, T: ?Sized + Object, const N: usize> From<[(K, Strong<T>); N]>
    for Dictionary<K, T>
{
    fn from(entries: [(K, Strong<T>); N]) -> Self {
        Self::from_iter(entries)
    }
}

impl<K: Clone, T: ?Sized + Object> IntoIterator for &Dictionary<K, T> {
    type Item = (K, Strong<T>);
    type IntoIter = vec::IntoIter<(K, Strong<T>)>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<K: fmt::Debug, T: ?Sized + Object + fmt::Debug> fmt::Debug for Dictionary<K, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        cycle_guard::print_once(std::ptr::from_ref(self).addr(), f, |f| {
            let mut map = f.debug_map();
            self.for_each(|key, object| _ = map.entry(key, object));
            map.finish()
        })
    }
}

impl<K: Hash + Eq, T: ?Sized + Object + PartialEq> PartialEq for Dictionary<K, T> {
    fn eq(&self, other: &Self) -> bool {
        let (this, other) = (self.clone(), other.clone());
        let mut is_equal = this.len() == other.len();
        this.for_each(|key, object| is_equal = is_equal && other.get(key).as_ref() == Some(object));
        is_equal
    }
}

impl<K: Hash + Eq, T: ?Sized + Object + Eq> Eq for Dictionary<K, T> {}
