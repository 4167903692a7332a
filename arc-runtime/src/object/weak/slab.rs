//! The memory of weak entries: slabs that side tables own, lent to threads in batches.

use std::alloc::Layout;
use std::cell::Cell;
use std::ptr::{self, NonNull};

use super::entry::{Entry, NO_SLAB};
use crate::object::count::bias::Domain;
use crate::object::side_table::Key;
use crate::platform::thread_exit::at_thread_exit;
use crate::platform::{block_cache, os, switches};

pub(in crate::object) const SLAB_ENTRIES: usize = 252;
/// The most free entries that a thread keeps.
const BATCH_LIMIT: usize = 8 * SLAB_ENTRIES;

/// Free entries, linked through their `object` word.
struct FreeList {
    head: Cell<usize>,
    len: Cell<usize>,
}

impl FreeList {
    const fn new(head: usize, len: usize) -> Self {
        Self { head: Cell::new(head), len: Cell::new(len) }
    }

    #[inline(always)]
    fn pop(&self) -> Option<&'static Entry> {
        self.len.set(self.len.get().checked_sub(1)?);
        // SAFETY: a listed entry belongs to the list alone, and keeps its slab allocated (I10).
        unsafe {
            let entry = Entry::at(self.head.get());
            self.head.set(entry.object.get_plain());
            Some(entry)
        }
    }

    /// Returns the new length.
    ///
    /// # Safety
    /// Nothing else uses the entry.
    #[inline(always)]
    unsafe fn push(&self, entry: &Entry) -> usize {
        let len = self.len.get() + 1;
        // SAFETY: the caller gave the entry up (I10).
        unsafe { entry.object.set_plain(self.head.replace(entry.address())) };
        self.len.set(len);
        len
    }

    fn swap(&self, other: &Self) {
        self.head.swap(&other.head);
        self.len.swap(&other.len);
    }
}

type Link = Option<NonNull<Slab>>;

/// All but `entries` and `table` is guarded by the lock of `table`.
#[repr(C)]
struct Slab {
    entries: [Entry; SLAB_ENTRIES],
    table: Key,
    free: FreeList,
    previous: Cell<Link>,
    next: Cell<Link>,
}

/// One side table's slabs.
pub(in crate::object) struct Slabs {
    with_room: Link,
    /// Listed only so that a leak checker can reach them.
    lent_out: Link,
}

// SAFETY: slabs belong to no thread, and the side table's lock guards them (I9).
unsafe impl Send for Slabs {}

impl Slabs {
    pub(in crate::object) const fn new() -> Self {
        Self { with_room: None, lent_out: None }
    }

    /// Moves all the free entries of one slab to an empty list.
    fn lend(&mut self, table: Key, borrower: &FreeList) {
        // SAFETY: the lists hold this table's live slabs, and we hold its lock (I10).
        unsafe {
            let slab = self.with_room.inspect(|&slab| unlink(&mut self.with_room, slab));
            let slab = slab.unwrap_or_else(|| new_slab(table));
            link(&mut self.lent_out, slab);
            slab.as_ref().free.swap(borrower);
        }
    }

    /// # Safety
    /// The entry is unused, and `slab` is its slab and one of these.
    unsafe fn take_back(&mut self, slab: NonNull<Slab>, entry: &Entry) {
        // SAFETY: we hold the table's lock, and a slab is freed only with all its entries back
        // (I10).
        unsafe {
            let free = slab.as_ref().free.push(entry);
            if free == 1 {
                unlink(&mut self.lent_out, slab);
                link(&mut self.with_room, slab);
            } else if free == SLAB_ENTRIES {
                unlink(&mut self.with_room, slab);
                drop(Box::from_raw(slab.as_ptr()));
            }
        }
    }
}

fn new_slab(table: Key) -> NonNull<Slab> {
    let slab = NonNull::from(Box::leak(Box::<Slab>::new_uninit())).cast::<Slab>();
    let head = slab.expose_provenance().get();
    let entry =
        |place| Entry::new(head + (place + 1) * size_of::<Entry>(), 0, place, Domain::SHARED);
    // SAFETY: the memory is fresh, and has a slab's layout (I10).
    unsafe {
        slab.write(Slab {
            entries: std::array::from_fn(entry),
            table,
            free: FreeList::new(head, SLAB_ENTRIES),
            previous: Cell::new(None),
            next: Cell::new(None),
        });
    }
    slab
}

unsafe fn link(list: &mut Link, slab: NonNull<Slab>) {
    // SAFETY: the caller holds the lock of these live slabs (I10).
    unsafe {
        slab.as_ref().previous.set(None);
        slab.as_ref().next.set(*list);
        if let Some(next) = list.replace(slab) {
            next.as_ref().previous.set(Some(slab));
        }
    }
}

unsafe fn unlink(list: &mut Link, slab: NonNull<Slab>) {
    // SAFETY: the caller holds the lock of these live slabs (I10).
    unsafe {
        let (previous, next) = (slab.as_ref().previous.get(), slab.as_ref().next.get());
        match previous {
            Some(previous) => previous.as_ref().next.set(next),
            None => *list = next,
        }
        if let Some(next) = next {
            next.as_ref().previous.set(previous);
        }
    }
}

thread_local! {
    static BATCH: FreeList = const { FreeList::new(0, 0) };
    /// Zero until the batch is opened, and again once the thread is ending.
    static LIMIT: Cell<usize> = const { Cell::new(0) };
}

/// A new entry with two references: the object's and the caller's.
#[inline(always)]
pub(in crate::object) fn allocate(object: usize, domain: Domain) -> &'static Entry {
    let free = BATCH.with(FreeList::pop).unwrap_or_else(allocate_slowly);
    // SAFETY: the entry has just left a free list, so it is ours alone (I10).
    unsafe {
        let address = free.address();
        ptr::with_exposed_provenance_mut::<Entry>(address).write(Entry::new(
            object,
            2,
            free.place(),
            domain,
        ));
        Entry::at(address)
    }
}

#[cold]
fn allocate_slowly() -> &'static Entry {
    if open_batch() {
        let table = Key::new(BATCH.with(|batch| ptr::from_ref(batch).addr()) >> 12);
        BATCH.with(|batch| table.lock_table().weak_slabs.lend(table, batch));
        if let Some(entry) = BATCH.with(FreeList::pop) {
            return entry;
        }
    }
    // SAFETY: the memory is fresh, has an entry's layout, and lives until `free` (I6).
    unsafe {
        let entry = block_cache::allocate(Layout::new::<Entry>()).cast();
        entry.write(Entry::new(0, 0, NO_SLAB, Domain::SHARED));
        Entry::at(entry.expose_provenance().get())
    }
}

/// Says whether this thread may keep free entries.
fn open_batch() -> bool {
    let is_open = !switches::get().disable_caches && at_thread_exit!(close_batch);
    LIMIT.set(if is_open { BATCH_LIMIT } else { 0 });
    is_open
}

fn close_batch() {
    LIMIT.set(0);
    give_back(0);
}

/// # Safety
/// Nothing uses the entry again.
#[inline(always)]
pub(in crate::object) unsafe fn free(entry: &Entry) {
    // SAFETY: the caller gave the entry up, and its place says where it came from (I10).
    unsafe {
        if entry.place() >= SLAB_ENTRIES {
            return free_alone(entry.address());
        }
        if BATCH.with(|batch| batch.push(entry)) > LIMIT.get() {
            trim_batch();
        }
    }
}

#[cold]
unsafe fn free_alone(address: usize) {
    // SAFETY: an entry with no slab is a block that `allocate_slowly` exposed (I10).
    unsafe {
        let block = NonNull::new_unchecked(ptr::with_exposed_provenance_mut(address));
        block_cache::free(block, Layout::new::<Entry>());
    }
}

#[cold]
fn trim_batch() {
    os::merge_freed_blocks();
    give_back(if open_batch() { BATCH_LIMIT - SLAB_ENTRIES } else { 0 });
}

/// Returns entries to their slabs until the thread has only `keep`.
fn give_back(keep: usize) {
    let mut locked = None;
    while BATCH.with(|batch| batch.len.get()) > keep
        && let Some(entry) = BATCH.with(FreeList::pop)
    {
        // SAFETY: a slab starts with its entries, and one that is lent keeps it allocated (I10).
        unsafe {
            let address = entry.address() - entry.place() * size_of::<Entry>();
            let slab = NonNull::new_unchecked(ptr::with_exposed_provenance_mut::<Slab>(address));
            let table = (*slab.as_ptr()).table;
            // Neighbours mostly share a table, so its lock is kept until another is needed.
            locked.take_if(|(held, _)| *held != table);
            locked
                .get_or_insert_with(|| (table, table.lock_table()))
                .1
                .weak_slabs
                .take_back(slab, entry);
        }
    }
}
