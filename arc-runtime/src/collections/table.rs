//! The table behind every weak collection: entries in insertion order, and an index into them.
//!
//! An entry dies without the table's knowledge, and a place that was seen dead or empty stays so
//! until the table is compacted. Walks of a large table remember such runs and jump them, so a walk
//! takes time for the live entries only. A small table, as most observer lists are, is just its
//! entries. No method here drops a payload: they are all handed to the caller.

use std::hash::BuildHasher;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::handles::object::Object;
use crate::handles::strong::Strong;
use crate::handles::weak::Weak;

/// A table with fewer places is not swept.
const FEWEST_SWEPT: usize = 8;
/// Up to this many places are searched one by one.
const MOST_UNINDEXED: usize = 24;

pub(crate) struct Entry<T: ?Sized + Object, P> {
    pub(crate) object: Weak<T>,
    pub(crate) payload: P,
    /// What the entry is found by. Several may share one.
    pub(super) digest: u64,
}

pub(crate) struct Table<T: ?Sized + Object, P> {
    /// Only a table with an index has empty ones. It is swept when their capacity is used up.
    places: Vec<Option<Entry<T, P>>>,
    index: Option<Box<Index>>,
}

struct Index {
    /// Of every entry.
    positions: HashTable<usize>,
    /// For each place: no entry from there up to this position is alive.
    dead_until: Vec<AtomicUsize>,
}

pub(super) struct Live<'a, T: ?Sized + Object, P> {
    table: &'a Table<T, P>,
    places: &'a [Option<Entry<T, P>>],
    next: usize,
}

impl<'a, T: ?Sized + Object, P> Iterator for Live<'a, T, P> {
    type Item = &'a Entry<T, P>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let position = self.table.first_live_from(self.next);
        self.next = position + 1;
        self.places.get(position)?.as_ref()
    }
}

impl<'a, T: ?Sized + Object, P> Live<'a, T, P> {
    /// The next entry whose object can be retained.
    #[inline(always)]
    pub(super) fn load_next(&mut self) -> Option<(Strong<T>, &'a P)> {
        while self.next < self.places.len() {
            let position = self.next;
            self.next += 1;
            if let Some(entry) = &self.places[position]
                && let Some(object) = entry.object.load()
            {
                return Some((object, &entry.payload));
            }
            if self.table.index.is_some() {
                self.next = self.table.first_live_from(position).max(self.next);
            }
        }
        None
    }
}

fn hash(digest: u64) -> u64 {
    FxBuildHasher.hash_one(digest)
}

impl<T: ?Sized + Object, P> Table<T, P> {
    #[inline(always)]
    pub(super) const fn new() -> Self {
        Self { places: Vec::new(), index: None }
    }

    /// How many entries there are, dead or alive.
    #[inline]
    pub(super) fn stored_count(&self) -> usize {
        self.index.as_ref().map_or(self.places.len(), |index| index.positions.len())
    }

    /// Every entry, dead or alive.
    pub(crate) fn stored(&self) -> impl Iterator<Item = &Entry<T, P>> {
        self.places.iter().flatten()
    }

    /// The live entries, oldest first.
    #[inline(always)]
    pub(super) fn live(&self) -> Live<'_, T, P> {
        Live { table: self, places: self.places.as_slice(), next: 0 }
    }

    fn first_live_from(&self, start: usize) -> usize {
        let dead_until = |position: usize| Some(&self.index.as_ref()?.dead_until[position]);
        let mut position = start;
        while let Some(place) = self.places.get(position)
            && place.as_ref().is_none_or(|entry| entry.object.is_nil())
        {
            #[cfg(all(test, not(arc_loom)))]
            tests::STEPS.set(tests::STEPS.get() + 1);
            position = dead_until(position).map_or(0, |end| end.load(Relaxed)).max(position + 1);
        }
        if position > start + 1
            && let Some(end) = dead_until(start)
        {
            end.store(position, Relaxed);
        }
        position
    }

    /// The position of an entry, dead or alive.
    #[inline]
    pub(super) fn find(&self, digest: u64, is_it: impl Fn(&Entry<T, P>) -> bool) -> Option<usize> {
        let places = self.places.as_slice();
        let is_there = |position: usize| matches!(&places[position], Some(entry) if entry.digest == digest && is_it(entry));
        if let Some(index) = &self.index {
            return index.positions.find(hash(digest), |&position| is_there(position)).copied();
        }
        // A range would be several calls for each place in a debug build.
        let mut position = 0;
        while position < places.len() {
            if is_there(position) {
                return Some(position);
            }
            position += 1;
        }
        None
    }

    #[inline]
    pub(super) fn get(&self, position: usize) -> Option<&Entry<T, P>> {
        self.places[position].as_ref()
    }

    #[inline]
    pub(super) fn payload_mut(&mut self, position: usize) -> Option<&mut P> {
        self.places[position].as_mut().map(|entry| &mut entry.payload)
    }

    #[inline]
    pub(super) fn push(&mut self, entry: Entry<T, P>) {
        self.places.push(Some(entry));
        if self.places.len() > MOST_UNINDEXED {
            self.extend_index();
        }
    }

    /// Enters the places that the index lacks.
    fn extend_index(&mut self) {
        let hash_at = |at: usize| self.places[at].as_ref().map(|entry| hash(entry.digest));
        let room = self.places.capacity();
        let Index { positions, dead_until } = &mut **self.index.get_or_insert_with(|| {
            let positions = HashTable::with_capacity(room);
            Box::new(Index { positions, dead_until: Vec::with_capacity(room) })
        });
        for position in dead_until.len()..self.places.len() {
            dead_until.push(AtomicUsize::new(0));
            if let Some(hash) = hash_at(position) {
                positions.insert_unique(hash, position, |&at| hash_at(at).unwrap_or(0));
            }
        }
    }

    /// Takes an entry out. Other entries may move.
    #[inline]
    pub(super) fn take(&mut self, position: usize) -> Option<Entry<T, P>> {
        let Some(index) = &mut self.index else { return self.places.remove(position) };
        let entry = self.places[position].take()?;
        if let Ok(found) = index.positions.find_entry(hash(entry.digest), |&at| at == position) {
            found.remove();
        }
        if self.places.len() > 4 * index.positions.len() {
            self.compact();
        }
        Some(entry)
    }

    /// A sweep leaves half the room free, so sweeping now keeps insertion constant time on average.
    #[inline(always)]
    pub(super) fn is_due_for_sweep(&self) -> bool {
        let used = self.places.len();
        used >= FEWEST_SWEPT && used == self.places.capacity()
    }

    /// Takes out the dead entries, and gives their payloads.
    pub(super) fn sweep(&mut self) -> Vec<P> {
        let mut dead = Vec::new();
        for place in &mut self.places {
            if matches!(place, Some(entry) if entry.object.is_nil()) {
                dead.extend(place.take().map(|entry| entry.payload));
            }
        }
        if !dead.is_empty() || self.stored_count() < self.places.len() {
            self.compact();
        }
        dead
    }

    fn compact(&mut self) {
        self.places.retain(Option::is_some);
        let (used, room) = (self.places.len(), FEWEST_SWEPT.max(2 * self.places.len()));
        if self.places.capacity() > room + room / 2 {
            self.places.shrink_to(room);
        }
        self.places.reserve_exact(room - used);
        self.index = None;
        if used > MOST_UNINDEXED {
            self.extend_index();
        }
    }
}

impl<T: ?Sized + Object, P: Clone> Clone for Table<T, P> {
    fn clone(&self) -> Self {
        // No more room than the original, or a copy before each insertion would put off every sweep.
        let room = self.places.capacity().min(FEWEST_SWEPT.max(2 * self.stored_count()));
        let mut copy = Self { places: Vec::with_capacity(room), index: None };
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
    fn a_copy_has_room_in_proportion_to_its_entries() {
        let members: Vec<Strong<Member>> = (0..SIZE).map(|_| Block::new(|| {})).collect();
        let mut map = WeakValueMap::<_, Member>::new();
        for (key, member) in members.iter().enumerate() {
            map.insert(key, member);
        }
        for key in (0..SIZE).rev() {
            map.remove(&key);
            map = map.clone();
            let room = map.table.places.capacity();
            assert!(room <= 8 * (key + 1), "room for {room} with {key} left");
        }
    }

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
