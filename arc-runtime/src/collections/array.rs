//! `Array`: an ordered collection that owns its objects and changes through `&self`.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::FusedIterator;
use std::mem;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::contents::{Container, Contents};
use crate::class::derives::cycle_guard;
use crate::handles::id::AsObject;
use crate::handles::object::{Object, untyped};
use crate::handles::storable::{Itself, Owned, Storable};
use crate::handles::strong::Strong;
use crate::platform::sync::constructor;

// SAFETY: a `Vec` is `Send` only if its items are (I3).
unsafe impl<T: ?Sized + Object> Container for Vec<Strong<T>> {
    type Member = T;
    const EMPTY: Self = Self::new();
}

/// A list of objects that changes through `&self`, as `NSMutableArray` does.
///
/// It lends nothing, so there is no borrow to conflict with: a loop walks a snapshot, and a
/// `dealloc` that a removal sets off finds the removal complete. It is `Send + Sync` if its objects
/// are, and then each method is one atomic step unless it says otherwise.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// let words = Array::<Text>::new();
/// words.push(Text::new("one"));
/// words.push(Text::new("two"));
/// for word in &words {
///     words.push(word);
/// }
/// assert_eq!(words.len(), 4);
/// ```
#[doc(alias("NSMutableArray", "NSArray"))]
pub struct Array<T: ?Sized + Object>(Contents<Vec<Strong<T>>>);

// A change is one step, so a panic cannot leave it half made.
impl<T: ?Sized + Object> UnwindSafe for Array<T> {}
impl<T: ?Sized + Object> RefUnwindSafe for Array<T> {}

fn address<T: ?Sized + Object>(object: &T) -> usize {
    untyped(object).address()
}

fn position<T: ?Sized + Object>(items: &[Strong<T>], wanted: usize) -> Option<usize> {
    items.iter().position(|item| address::<T>(item) == wanted)
}

impl<T: ?Sized + Object> Array<T> {
    constructor! {
        /// An empty array. It allocates nothing.
        #[inline]
        #[must_use]
        pub fn new() -> Self {
            Self(Contents::new())
        }
    }

    /// How many objects it holds.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.read(Vec::len)
    }

    /// Does it hold none?
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The object at an index, or `None` past the end.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Strong<T>> {
        self.0.read(|items| items.get(index).cloned())
    }

    /// The first object.
    #[inline]
    pub fn first(&self) -> Option<Strong<T>> {
        self.get(0)
    }

    /// The last object.
    #[inline]
    pub fn last(&self) -> Option<Strong<T>> {
        self.0.read(|items| items.last().cloned())
    }

    /// Where this very object first is. It compares identity, not value.
    #[doc(alias = "indexOfObjectIdenticalTo")]
    pub fn index_of_object(&self, object: &(impl AsObject + ?Sized)) -> Option<usize> {
        let wanted = address(object.as_object());
        self.0.read(|items| position(items, wanted))
    }

    /// Does it hold this very object?
    pub fn contains_object(&self, object: &(impl AsObject + ?Sized)) -> bool {
        self.index_of_object(object).is_some()
    }

    /// Walks the objects that it holds now, whatever happens to it meanwhile.
    #[inline]
    pub fn iter(&self) -> ArrayIter<T> {
        let items = self.0.snapshot();
        let len = if let Some(items) = &items { items.len() } else { 0 };
        ArrayIter { items, rest: 0..len }
    }

    /// The objects that it holds now.
    pub fn to_vec(&self) -> Vec<Strong<T>> {
        self.iter().collect()
    }

    #[inline(always)]
    fn admit<M>(&self, object: impl Storable<Strong<T>, M>) -> Strong<T> {
        let object = object.into_value();
        self.0.prepare_for(&object);
        object
    }

    /// Adds an object at the end. It takes what a setter does.
    #[inline(always)]
    #[doc(alias = "addObject")]
    pub fn push<M>(&self, object: impl Storable<Strong<T>, M>) {
        let refused = self.0.offer(
            self.admit(object),
            #[inline(always)]
            |items, object| {
                if items.len() == items.capacity() {
                    return Some(object);
                }
                items.push(object);
                None
            },
        );
        if let Some(object) = refused {
            self.make_room_and_push(object);
        }
    }

    #[inline(never)]
    fn make_room_and_push(&self, object: Strong<T>) {
        let mut editing = self.0.edit();
        let items = editing.container();
        // One cache line at once spares a short array its reallocation.
        if items.capacity() == 0 {
            items.reserve_exact(64 / size_of::<Strong<T>>());
        }
        items.push(object);
    }

    /// Adds objects at the end, all in one step.
    pub fn extend<M>(&self, objects: impl IntoIterator<Item: Storable<Strong<T>, M>>) {
        let mut objects: Vec<_> = objects.into_iter().map(|object| self.admit(object)).collect();
        if !objects.is_empty() {
            self.0.edit().container().append(&mut objects);
        }
    }

    /// Makes a change that needs the index to be at most `len - margin`, and panics outside the
    /// lock if it is not.
    #[track_caller]
    fn edit_at<V, R>(
        &self,
        (index, margin): (usize, usize),
        value: V,
        change: impl FnOnce(&mut Vec<Strong<T>>, V) -> R,
    ) -> R {
        let mut editing = self.0.edit();
        let len = editing.container().len();
        if len.checked_sub(margin).is_some_and(|last| index <= last) {
            return change(editing.container(), value);
        }
        drop(editing);
        panic!("index {index} is out of bounds for an array of {len}");
    }

    /// Adds an object at an index, and moves those after it up.
    ///
    /// # Panics
    /// If the index is greater than the length.
    #[track_caller]
    pub fn insert<M>(&self, index: usize, object: impl Storable<Strong<T>, M>) {
        self.edit_at((index, 0), self.admit(object), |items, object| items.insert(index, object));
    }

    /// Puts an object in place of the one at an index, and returns that.
    ///
    /// # Panics
    /// If there is no such index.
    #[track_caller]
    pub fn replace<M>(&self, index: usize, object: impl Storable<Strong<T>, M>) -> Strong<T> {
        let object = self.admit(object);
        self.edit_at((index, 1), object, |items, object| mem::replace(&mut items[index], object))
    }

    /// Exchanges the objects at two indexes.
    ///
    /// # Panics
    /// If there is no such index.
    #[track_caller]
    pub fn swap(&self, first: usize, second: usize) {
        self.edit_at((first.max(second), 1), (), |items, ()| items.swap(first, second));
    }

    /// Takes out the object at an index, or gives `None` past the end.
    pub fn remove(&self, index: usize) -> Option<Strong<T>> {
        let mut editing = self.0.edit();
        let items = editing.container();
        (index < items.len()).then(|| items.remove(index))
    }

    /// Takes out the last object.
    #[inline]
    pub fn pop(&self) -> Option<Strong<T>> {
        self.0.edit().container().pop()
    }

    /// Removes this very object wherever it occurs, and says whether it did.
    #[doc(alias("removeObject", "removeObjectIdenticalTo"))]
    pub fn remove_object(&self, object: &(impl AsObject + ?Sized)) -> bool {
        let unwanted = address(object.as_object());
        self.remove_where(|item| item == unwanted)
    }

    fn remove_where(&self, is_unwanted: impl Fn(usize) -> bool) -> bool {
        let mut editing = self.0.edit();
        let items = editing.container();
        let removed: Vec<_> =
            items.extract_if(.., |item| is_unwanted(address::<T>(item))).collect();
        drop(editing);
        !removed.is_empty()
    }

    /// Asks `keep` about each object of a snapshot, then removes those that it refused, wherever
    /// they occur. Objects that were added meanwhile stay.
    pub fn retain(&self, mut keep: impl FnMut(&T) -> bool) {
        let refused: Vec<_> = self.iter().filter(|item| !keep(item)).collect();
        let addresses: HashSet<_> = refused.iter().map(|item| address::<T>(item)).collect();
        if !addresses.is_empty() {
            self.remove_where(|item| addresses.contains(&item));
        }
    }

    /// Sorts a snapshot, stably, then puts the array in that order. Objects that were added
    /// meanwhile go last.
    pub fn sort_by(&self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let mut sorted = self.to_vec();
        sorted.sort_by(|left, right| compare(left, right));
        let mut ranks = HashMap::<_, Vec<_>>::new();
        for (rank, item) in sorted.iter().enumerate().rev() {
            ranks.entry(address::<T>(item)).or_default().push(rank);
        }
        self.0.edit().container().sort_by_cached_key(|item| {
            ranks.get_mut(&address::<T>(item)).and_then(Vec::pop).unwrap_or(usize::MAX)
        });
    }

    /// Reverses the order.
    pub fn reverse(&self) {
        self.0.edit().container().reverse();
    }

    /// Removes every object from an index on.
    pub fn truncate(&self, len: usize) {
        let mut editing = self.0.edit();
        let items = editing.container();
        let removed = items.split_off(len.min(items.len()));
        drop(editing);
        drop(removed);
    }

    /// Takes out every object.
    pub fn take(&self) -> Vec<Strong<T>> {
        mem::take(self.0.edit().container())
    }

    /// Removes every object.
    #[doc(alias = "removeAllObjects")]
    pub fn clear(&self) {
        self.0.clear();
    }
}

impl<T: ?Sized + Object> Default for Array<T> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

/// Another array of the same objects.
impl<T: ?Sized + Object> Clone for Array<T> {
    fn clone(&self) -> Self {
        Self(self.0.share())
    }
}

impl<T: ?Sized + Object> FromIterator<Strong<T>> for Array<T> {
    fn from_iter<I: IntoIterator<Item = Strong<T>>>(objects: I) -> Self {
        let array = Self::new();
        array.extend::<Owned<Itself>>(objects);
        array
    }
}

impl<T: ?Sized + Object> From<Vec<Strong<T>>> for Array<T> {
    fn from(objects: Vec<Strong<T>>) -> Self {
        Self::from_iter(objects)
    }
}

impl<T: ?Sized + Object, const N: usize> From<[Strong<T>; N]> for Array<T> {
    fn from(objects: [Strong<T>; N]) -> Self {
        Self::from_iter(objects)
    }
}

impl<T: ?Sized + Object> IntoIterator for &Array<T> {
    type Item = Strong<T>;
    type IntoIter = ArrayIter<T>;

    #[inline]
    fn into_iter(self) -> ArrayIter<T> {
        self.iter()
    }
}

impl<T: ?Sized + Object> IntoIterator for Array<T> {
    type Item = Strong<T>;
    type IntoIter = std::vec::IntoIter<Strong<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.take().into_iter()
    }
}

impl<T: ?Sized + Object + fmt::Debug> fmt::Debug for Array<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        cycle_guard::print_once(std::ptr::from_ref(self).addr(), f, |f| {
            f.debug_list().entries(self).finish()
        })
    }
}

impl<T: ?Sized + Object + PartialEq> PartialEq for Array<T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl<T: ?Sized + Object + Eq> Eq for Array<T> {}

impl<T: ?Sized + Object + PartialOrd> PartialOrd for Array<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.iter().partial_cmp(other)
    }
}

impl<T: ?Sized + Object + Ord> Ord for Array<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.iter().cmp(other)
    }
}

impl<T: ?Sized + Object + Hash> Hash for Array<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let items = self.iter();
        state.write_usize(items.len());
        items.for_each(|item| item.hash(state));
    }
}

/// The objects that an [`Array`] held when [`Array::iter`] was called. It keeps them all alive.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// let numbers = Array::from([Number::new(1), Number::new(2)]);
/// let snapshot = numbers.iter();
/// numbers.clear();
/// assert_eq!(snapshot.len(), 2);
/// ```
pub struct ArrayIter<T: ?Sized + Object> {
    items: Option<Arc<Vec<Strong<T>>>>,
    rest: Range<usize>,
}

impl<T: ?Sized + Object> ArrayIter<T> {
    #[inline(always)]
    fn at(&self, index: Option<usize>) -> Option<Strong<T>> {
        match (&self.items, index) {
            (Some(items), Some(index)) => Some(items[index].clone()),
            _ => None,
        }
    }
}

impl<T: ?Sized + Object> Iterator for ArrayIter<T> {
    type Item = Strong<T>;

    #[inline(always)]
    fn next(&mut self) -> Option<Strong<T>> {
        let index = self.rest.next();
        self.at(index)
    }

    #[inline]
    fn fold<B, F: FnMut(B, Strong<T>) -> B>(self, mut total: B, mut step: F) -> B {
        let Some(items) = &self.items else { return total };
        // A slice pattern makes no calls in a debug build.
        let mut rest = &items[self.rest];
        while let [item, later @ ..] = rest {
            total = step(total, item.clone());
            rest = later;
        }
        total
    }

    fn nth(&mut self, skipped: usize) -> Option<Strong<T>> {
        let index = self.rest.nth(skipped);
        self.at(index)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

impl<T: ?Sized + Object> DoubleEndedIterator for ArrayIter<T> {
    #[inline]
    fn next_back(&mut self) -> Option<Strong<T>> {
        let index = self.rest.next_back();
        self.at(index)
    }
}

impl<T: ?Sized + Object> ExactSizeIterator for ArrayIter<T> {}
impl<T: ?Sized + Object> FusedIterator for ArrayIter<T> {}

impl<T: ?Sized + Object> Clone for ArrayIter<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), rest: self.rest.clone() }
    }
}

impl<T: ?Sized + Object> fmt::Debug for ArrayIter<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ArrayIter").field("len", &self.len()).finish_non_exhaustive()
    }
}
