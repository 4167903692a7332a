//! The pages that all threads share: a shelf for each block size, and a few spare pages.
//!
//! Threads borrow and return blocks in batches. A page goes back to the global allocator as soon as
//! all its blocks have, unless it is kept as a spare.

use std::ptr;

use super::directory::Directory;
use super::page::{Link, Page, PageList};
use super::size::{SIZES, SizeClass};
use crate::platform::copies::refuse_another_copys_object;
use crate::platform::lock::locks;
use crate::platform::{flat, os};

/// Enough that a program whose heap swings a little does not go to the global allocator each time.
const MOST_SPARE_PAGES: usize = (1 << 20) / Page::BYTES;

struct Shelf {
    /// Those with a block that has come back, or that was never handed out.
    with_room: PageList,
    all: Directory,
}

locks! {
    static SHELVES: [Shelf; SIZES] =
        Shelf { with_room: PageList::new(), all: Directory::new() }, Leaf;
}

struct Spares {
    pages: PageList,
    /// How far the number of pages is below its peak.
    freed: usize,
}

locks! {
    static SPARES: [Spares; 1] = Spares { pages: PageList::new(), freed: 0 }, Leaf;
}

/// Gives a list of free blocks, and its length: all that have come back to one page, or else up to
/// `most_fresh` untouched ones.
pub(super) fn borrow(size: SizeClass, most_fresh: usize) -> (Link, usize) {
    let mut shelf = SHELVES.lock(size.index());
    let page = if let Some(page) = shelf.with_room.first() {
        page
    } else {
        drop(shelf);
        let page = empty_page(most_fresh * size.bytes());
        page.format(size);
        shelf = SHELVES.lock(size.index());
        shelf.all.add(page);
        shelf.with_room.add(page);
        page
    };
    let (record, capacity) = (page.record(), page.record().capacity.get());
    let returned = (record.returned.replace(ptr::null_mut()), record.returned_count.take());
    let first_fresh = record.carved.get();
    let fresh = if returned.1 == 0 { most_fresh.min(capacity - first_fresh) } else { 0 };
    record.carved.set(first_fresh + fresh);
    if first_fresh + fresh == capacity {
        shelf.with_room.remove(page);
    }
    drop(shelf);
    if fresh == 0 {
        return returned;
    }

    let (first, bytes) = (page.block(first_fresh, size), size.bytes());
    let (mut block, mut next) = (first.wrapping_add(fresh * bytes), ptr::null_mut());
    while block != first {
        block = block.wrapping_sub(bytes);
        // SAFETY: the block is one of those just carved, which are ours alone (I10).
        *unsafe { flat::borrow_mut(block as *mut Link) } = next;
        next = block;
    }
    (first, fresh)
}

fn empty_page(bytes_wanted: usize) -> Page {
    let mut spares = SPARES.lock(0);
    if let Some(page) = spares.pages.pop() {
        return page;
    }
    let is_new_peak = spares.freed == 0;
    spares.freed = spares.freed.saturating_sub(1);
    drop(spares);
    let page = Page::new();
    // Below the peak, the global allocator probably has memory that is backed already.
    if is_new_peak && bytes_wanted > Page::BYTES / 2 {
        os::memory::will_write(page.start(), Page::BYTES);
    }
    page
}

/// Takes back a list of blocks, and says how often the page changed along it.
///
/// # Safety
/// The blocks are of this size and from [`borrow`], and nothing uses them again.
pub(super) unsafe fn give_back(size: SizeClass, mut list: Link) -> usize {
    let (mut emptied, mut runs) = (PageList::new(), 0);
    let mut guard = SHELVES.lock(size.index());
    let shelf = &mut *guard;
    while list.addr() != 0 {
        let Some(page) = shelf.all.holding(list) else { refuse_another_copys_object() };
        let record = page.record();
        // Neighbours in the list mostly share a page, and go back to it in one piece.
        let (first, mut count) = (list, 1);
        // SAFETY: each block of the list is ours, and starts with its link (I10).
        unsafe {
            let mut tail = flat::borrow_mut(first as *mut Link);
            while page.holds(*tail) {
                tail = flat::borrow_mut(*tail as *mut Link);
                count += 1;
            }
            list = std::mem::replace(tail, record.returned.replace(first));
        }
        let returned_before = record.returned_count.get();
        record.returned_count.set(returned_before + count);
        if returned_before == 0 && record.carved.get() == record.capacity.get() {
            shelf.with_room.add(page);
        }
        if returned_before + count == record.carved.get() {
            shelf.with_room.remove(page);
            shelf.all.remove(page);
            emptied.add(page);
        }
        runs += 1;
    }
    drop(guard);
    while let Some(page) = emptied.pop() {
        if !try_keep_as_spare(page) {
            // SAFETY: every block was found back above, and the page taken off its shelf (I10).
            unsafe { page.free() }
        }
    }
    runs
}

fn try_keep_as_spare(page: Page) -> bool {
    let mut spares = SPARES.lock(0);
    let has_room = spares.pages.len() < MOST_SPARE_PAGES;
    if has_room {
        spares.pages.add(page);
    } else {
        spares.freed += 1;
    }
    has_room
}
