//! The table behind every weak collection: entries in insertion order, and an index into them.
//!
//! An entry dies without the table's knowledge, and a place that was seen dead or empty stays so
//! until the table is compacted. Walks remember such runs and jump them, so a walk takes time for
//! the live entries only. No method here drops a payload: they are all handed to the caller.

use std::hash::BuildHasher;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::handles::object::Object;
use crate::handles::strong::Strong;
use crate::handles::weak::Weak;

/// A table this small is neither swept nor compacted.
const SMALL: usize = 8;
/// Up to this many places are searched one by one, which spares most observer lists an index.
const MOST_UNINDEXED: usize = 24;

pub(crate) struct Entry<T: ?Sized + Object, P> {
    pub(crate) object: Weak<T>,
    pub(crate) payload: P,
    /// What the entry is found by. Several may share one.
    pub(super) digest: u64,
}

struct Place<T: ?Sized + Object, P> {
    entry: Option<Entry<T, P>>,
    /// No entry from here up to that position is alive.
    dead_until: AtomicUsize,
}

pub(crate) struct Table<T: ?Sized + Object, P> {
    places: Vec<Place<T, P>>,
    /// The position of every entry, if there are too many places to search.
    index: Option<Box<HashTable<usize>>>,
    stored_count: usize,
    sweep_at: usize,
}

pub(super) struct Live<'a, T: ?Sized + Object, P> {
    table: &'a Table<T, P>,
    next: usize,
}

impl<'a, T: ?Sized + Object, P> Iterator for Live<'a, T, P> {
    type Item = &'a Entry<T, P>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let position = self.table.first_live_from(self.next);
        self.next = position + 1;
        self.table.places.get(position)?.entry.as_ref()
    }
}

impl<'a, T: ?Sized + Object, P> Live<'a, T, P> {
    /// The next entry whose object can be retained.
    #[inline(always)]
    pub(super) fn load_next(&mut self) -> Option<(Strong<T>, &'a P)> {
        while let Some(place) = self.table.places.get(self.next) {
            if let Some(entry) = &place.entry
                && let Some(object) = entry.object.load()
            {
                self.next += 1;
                return Some((object, &entry.payload));
            }
            self.next = self.table.first_live_from(self.next).max(self.next + 1);
        }
        None
    }
}

fn hash(digest: u64) -> u64 {
    FxBuildHasher.hash_one(digest)
}

impl<T: ?Sized + Object, P> Table<T, P> {
    pub(super) const fn new() -> Self {
        Self { places: Vec::new(), index: None, stored_count: 0, sweep_at: SMALL }
    }

    /// How many entries there are, dead or alive.
    pub(super) fn stored_count(&self) -> usize {
        self.stored_count
    }

    /// Every entry, dead or alive.
    pub(crate) fn stored(&self) -> impl Iterator<Item = &Entry<T, P>> {
        self.places.iter().filter_map(|place| place.entry.as_ref())
    }

    /// The live entries, oldest first.
    pub(super) fn live(&self) -> Live<'_, T, P> {
        Live { table: self, next: 0 }
    }

    fn first_live_from(&self, start: usize) -> usize {
        let mut position = start;
        while let Some(place) = self.places.get(position)
            && place.entry.as_ref().is_none_or(|entry| entry.object.is_nil())
        {
            #[cfg(all(test, not(arc_loom)))]
            tests::STEPS.set(tests::STEPS.get() + 1);
            position = place.dead_until.load(Relaxed).max(position + 1);
        }
        if position > start + 1 {
            self.places[start].dead_until.store(position, Relaxed);
        }
        position
    }

    /// The position of an entry, dead or alive.
    #[inline]
    pub(super) fn find(&self, digest: u64, is_it: impl Fn(&Entry<T, P>) -> bool) -> Option<usize> {
        let is_there = |&position: &usize| {
            self.get(position).is_some_and(|entry| entry.digest == digest && is_it(entry))
        };
        match &self.index {
            Some(index) => index.find(hash(digest), is_there).copied(),
            None => (0..self.places.len()).find(is_there),
        }
    }

    #[inline]
    pub(super) fn get(&self, position: usize) -> Option<&Entry<T, P>> {
        self.places[position].entry.as_ref()
    }

    #[inline]
    pub(super) fn payload_mut(&mut self, position: usize) -> Option<&mut P> {
        self.places[position].entry.as_mut().map(|entry| &mut entry.payload)
    }

    #[inline]
    pub(super) fn push(&mut self, entry: Entry<T, P>) {
        self.places.push(Place { entry: Some(entry), dead_until: AtomicUsize::new(0) });
        self.stored_count += 1;
        if self.places.len() > MOST_UNINDEXED {
            self.index_from(if self.index.is_some() { self.places.len() - 1 } else { 0 });
        }
    }

    fn index_from(&mut self, start: usize) {
        let hash_at = |at: usize| self.places[at].entry.as_ref().map(|entry| hash(entry.digest));
        let room = self.sweep_at.max(self.stored_count);
        let index = self.index.get_or_insert_with(|| Box::new(HashTable::with_capacity(room)));
        for position in start..self.places.len() {
            if let Some(hash) = hash_at(position) {
                index.insert_unique(hash, position, |&at| hash_at(at).unwrap_or(0));
            }
        }
    }

    /// Takes an entry out. Other entries may move.
    #[inline]
    pub(super) fn take(&mut self, position: usize) -> Option<Entry<T, P>> {
        let entry = self.places[position].entry.take()?;
        self.stored_count -= 1;
        if let Some(index) = &mut self.index
            && let Ok(found) = index.find_entry(hash(entry.digest), |&at| at == position)
        {
            found.remove();
        }
        if self.places.len() > SMALL.max(4 * self.stored_count) {
            self.compact();
        }
        Some(entry)
    }

    /// Has the table doubled since it was last swept or compacted? Sweeping then keeps insertion
    /// constant time on average.
    #[inline]
    pub(super) fn is_due_for_sweep(&self) -> bool {
        self.stored_count >= self.sweep_at
    }

    /// Takes out the dead entries, and gives their payloads.
    pub(super) fn sweep(&mut self) -> Vec<P> {
        let take_dead =
            |place: &mut Place<T, P>| place.entry.take_if(|entry| entry.object.is_nil());
        let dead: Vec<_> =
            self.places.iter_mut().filter_map(take_dead).map(|entry| entry.payload).collect();
        self.stored_count -= dead.len();
        self.sweep_at = SMALL.max(2 * self.stored_count);
        if !dead.is_empty() {
            self.compact();
        }
        dead
    }

    fn compact(&mut self) {
        let room = SMALL.max(2 * self.stored_count);
        self.sweep_at = self.sweep_at.min(room);
        self.places.retain_mut(|place| {
            *place.dead_until.get_mut() = 0;
            place.entry.is_some()
        });
        if self.places.capacity() > 2 * room {
            self.places.shrink_to(room);
        }
        self.index = None;
        if self.places.len() > MOST_UNINDEXED {
            self.index_from(0);
        }
    }
}

impl<T: ?Sized + Object, P: Clone> Clone for Table<T, P> {
    fn clone(&self) -> Self {
        let mut copy = Self { sweep_at: self.sweep_at, ..Self::new() };
        for Entry { object, payload, digest } in self.stored() {
            copy.push(Entry { object: object.clone(), payload: payload.clone(), digest: *digest });
        }
        copy
    }
}

#[cfg(all(test, not(arc_loom)))]
mod tests {
    use std::cell::Cell;

    use crate::{Block, Strong, WeakSet, WeakValueMap};

    thread_local!(pub(super) static STEPS: Cell<usize> = const { Cell::new(0) });

    type Member = Block<dyn Fn()>;
    const SIZE: usize = 500;

    #[test]
    fn emptying_a_collection_one_by_one_takes_linear_steps() {
        for (is_backwards, is_removed) in
            [(false, false), (false, true), (true, false), (true, true)]
        {
            let mut members: Vec<(usize, Strong<Member>)> =
                (0..SIZE).map(|key| (key, Block::new(|| {}))).collect();
            let (mut set, mut map) = (WeakSet::<Member>::new(), WeakValueMap::<_, Member>::new());
            for (key, member) in &members {
                set.insert(member);
                map.insert(*key, member);
            }
            if is_backwards {
                members.reverse();
            }
            STEPS.set(0);
            for (left, (key, member)) in (0..SIZE).rev().zip(members) {
                assert!(!is_removed || set.remove(&member) && map.remove(&key).is_some());
                drop(member);
                assert_eq!(
                    [set.is_empty(), map.is_empty(), set.iter().next().is_none()],
                    [left == 0; 3]
                );
                assert_eq!([set.len(), map.iter().count()], [left; 2]);
            }
            assert!(STEPS.get() < 20 * SIZE, "{} steps over dead entries", STEPS.get());
        }
    }
}
