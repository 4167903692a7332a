//! The pages that all threads share: a shelf for each block size, and a few spare pages.
//!
//! Threads borrow and return blocks in batches. A page goes back to the global allocator as soon as
//! all its blocks have, unless it is kept as a spare.

use std::ptr;

use super::page::{Link, Page, PageList};
use super::size::{SIZES, SizeClass};
use crate::platform::flat;
use crate::platform::lock::locks;

/// Enough that a program whose heap swings a little does not go to the global allocator each time.
const MOST_SPARE_PAGES: usize = (1 << 20) / Page::BYTES;

struct Shelf {
    /// Those with a block that has come back, or that was never handed out.
    with_room: PageList,
    /// Listed only so that a leak checker can reach them.
    full: PageList,
}

locks! {
    static SHELVES: [Shelf; SIZES] =
        Shelf { with_room: PageList::new(), full: PageList::new() }, Leaf;
}

locks! {
    static SPARE_PAGES: [PageList; 1] = PageList::new(), Leaf;
}

/// Gives a list of free blocks, and its length: all that have come back to one page, or else up to
/// `most_fresh` untouched ones.
pub(super) fn borrow(size: SizeClass, most_fresh: usize) -> (Link, usize) {
    let mut shelf = SHELVES.lock(size.index());
    let page = if let Some(page) = shelf.with_room.first() {
        page
    } else {
        drop(shelf);
        let spare = SPARE_PAGES.lock(0).pop();
        let page = spare.unwrap_or_else(Page::new);
        shelf = SHELVES.lock(size.index());
        shelf.with_room.add(page);
        page
    };
    let (record, capacity) = (page.record(), Page::capacity(size.bytes()));
    let returned = (record.returned.replace(ptr::null_mut()), record.returned_count.take());
    let first_fresh = record.carved.get();
    let fresh = if returned.1 == 0 { most_fresh.min(capacity - first_fresh) } else { 0 };
    record.carved.set(first_fresh + fresh);
    if first_fresh + fresh == capacity {
        shelf.with_room.remove(page);
        shelf.full.add(page);
    }
    drop(shelf);
    if fresh == 0 {
        return returned;
    }

    let (first, bytes) = (page.block(first_fresh, size.bytes()), size.bytes());
    let (mut block, mut next) = (first.wrapping_add(fresh * bytes), ptr::null_mut());
    while block != first {
        block = block.wrapping_sub(bytes);
        // SAFETY: the block is one of those just carved, which are ours alone (I10).
        *unsafe { flat::borrow_mut(block as *mut Link) } = next;
        next = block;
    }
    (first, fresh)
}

/// Takes back a list of blocks, and says how often the page changed along it.
///
/// # Safety
/// The blocks are of this size and from [`borrow`], and nothing uses them again.
pub(super) unsafe fn give_back(size: SizeClass, mut list: Link) -> usize {
    let (mut emptied, mut runs) = (PageList::new(), 0);
    let capacity = Page::capacity(size.bytes());
    let mut guard = SHELVES.lock(size.index());
    let shelf = &mut *guard;
    while list.addr() != 0 {
        // SAFETY: the block has not come back yet, and we hold the lock of its size (I10).
        let page = unsafe { Page::holding(list) };
        let record = page.record();
        record.maker.require_this_copy();
        // Neighbours in the list mostly share a page, and go back to it in one piece.
        let (first, mut count) = (list, 1);
        // SAFETY: each block of the list is ours, and starts with its link (I10).
        unsafe {
            let mut tail = flat::borrow_mut(first as *mut Link);
            while tail.addr() ^ first.addr() < Page::BYTES {
                tail = flat::borrow_mut(*tail as *mut Link);
                count += 1;
            }
            list = std::mem::replace(tail, record.returned.replace(first));
        }
        let returned_before = record.returned_count.get();
        record.returned_count.set(returned_before + count);
        if returned_before == 0 && record.carved.get() == capacity {
            shelf.full.remove(page);
            shelf.with_room.add(page);
        }
        if returned_before + count == record.carved.get() {
            shelf.with_room.remove(page);
            emptied.add(page);
        }
        runs += 1;
    }
    drop(guard);
    while let Some(page) = emptied.pop() {
        retire(page);
    }
    runs
}

fn retire(page: Page) {
    let record = page.record();
    record.returned.set(ptr::null_mut());
    record.returned_count.set(0);
    record.carved.set(0);
    let mut spare = SPARE_PAGES.lock(0);
    if spare.len() < MOST_SPARE_PAGES {
        return spare.add(page);
    }
    drop(spare);
    // SAFETY: `give_back` found every block back, and took the page off its shelf (I10).
    unsafe { page.free() }
}
