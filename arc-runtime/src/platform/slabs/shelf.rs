//! The pages that all threads share: a shelf for each block size, and a few spare pages.
//!
//! Threads borrow and return blocks in batches. A page goes back to the global allocator as soon as
//! all its blocks have, unless it is kept as a spare. No `Page` on a shelf leaves the methods of
//! `Shelf`, which run under its lock.

use super::directory::Directory;
use super::free_list::FreeList;
use super::page::{Page, PageList};
use super::size::{SIZES, SizeClass};
use crate::platform::copies::refuse_another_copys_object;
use crate::platform::lock::locks;
use crate::platform::os;

/// Enough that a program whose heap swings a little does not go to the global allocator each time.
const MOST_SPARE_PAGES: usize = (1 << 20) / Page::BYTES;

struct Shelf {
    /// Those with a block that has come back, or that was never handed out.
    with_room: PageList,
    all: Directory,
}

// SAFETY: it is the one holder of its pages, which belong to no thread (I10).
unsafe impl Send for Shelf {}

locks! {
    static SHELVES: [Shelf; SIZES] =
        Shelf { with_room: PageList::new(), all: Directory::new() }, Leaf;
}

struct Spares {
    pages: PageList,
    /// How far the number of pages is below its peak.
    freed: usize,
}

// SAFETY: it is the one holder of its pages, which belong to no thread (I10).
unsafe impl Send for Spares {}

locks! {
    static SPARES: [Spares; 1] = Spares { pages: PageList::new(), freed: 0 }, Leaf;
}

/// Blocks that have left a shelf.
enum Loan {
    Returned {
        list: FreeList,
        count: usize,
    },
    /// Side by side, and never used. They are linked once the lock is given up.
    Fresh {
        first: *mut u8,
        count: usize,
    },
}

impl Shelf {
    fn add(&mut self, page: Page) {
        self.all.add(page);
        self.with_room.add(page);
    }

    #[inline(always)]
    fn lend(&mut self, size: SizeClass, most_fresh: usize) -> Option<Loan> {
        let page = self.with_room.first()?;
        let record = page.record();
        let (carved, capacity) = (record.carved.get(), record.capacity.get());
        let loan = if record.returned.is_empty() {
            let count = most_fresh.min(capacity - carved);
            record.carved.set(carved + count);
            Loan::Fresh { first: page.block(carved, size), count }
        } else {
            Loan::Returned { list: record.returned.take(), count: record.returned_count.take() }
        };
        if record.carved.get() == capacity {
            self.with_room.remove(page);
        }
        Some(loan)
    }

    /// Takes back the first blocks of a list, for as long as they share a page. If that makes the
    /// page whole, it leaves the shelf.
    #[inline(always)]
    fn take_back_run(&mut self, list: &FreeList) -> Option<Page> {
        let Some(page) = self.all.holding(list.first()) else { refuse_another_copys_object() };
        let record = page.record();
        let before = record.returned_count.get();
        let returned = before + list.move_run(page);
        record.returned_count.set(returned);
        if before == 0 && record.carved.get() == record.capacity.get() {
            self.with_room.add(page);
        }
        if returned != record.carved.get() {
            return None;
        }
        self.with_room.remove(page);
        self.all.remove(page);
        Some(page)
    }
}

/// Gives a list of free blocks, and its length: all that have come back to one page, or else up to
/// `most_fresh` untouched ones.
pub(super) fn borrow(size: SizeClass, most_fresh: usize) -> (FreeList, usize) {
    let mut shelf = SHELVES.lock(size.index());
    let loan = loop {
        if let Some(loan) = shelf.lend(size, most_fresh) {
            break loan;
        }
        drop(shelf);
        let page = empty_page(most_fresh * size.bytes());
        page.format(size);
        shelf = SHELVES.lock(size.index());
        shelf.add(page);
    };
    drop(shelf);
    let (first, count) = match loan {
        Loan::Returned { list, count } => return (list, count),
        Loan::Fresh { first, count } => (first, count),
    };
    let (list, bytes) = (FreeList::default(), size.bytes());
    let (mut block, mut left) = (first.wrapping_add(count * bytes), count);
    while left != 0 {
        (block, left) = (block.wrapping_sub(bytes), left - 1);
        // SAFETY: the block is one of those just carved for this call, from a page of this size (I10).
        unsafe { list.push(block) };
    }
    (list, count)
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

/// Empties a list, and says how often the page changed along it. A block that is from no page of
/// this size aborts.
pub(super) fn give_back(size: SizeClass, list: &FreeList) -> usize {
    let (mut emptied, mut runs) = (PageList::new(), 0);
    let mut guard = SHELVES.lock(size.index());
    let shelf = &mut *guard;
    while !list.is_empty() {
        if let Some(page) = shelf.take_back_run(list) {
            emptied.add(page);
        }
        runs += 1;
    }
    drop(guard);
    while let Some(page) = emptied.pop() {
        if !try_keep_as_spare(page) {
            // SAFETY: its shelf gave it up with every block back, and it has just left `emptied` (I10).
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
