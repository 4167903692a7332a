//! A slab page: its own record, and then blocks of one size.
//!
//! It has one holder at a time: a shelf, the spares, or the call that is moving it between them.
//! Only the holder keeps a `Page`, which is not `Send`, and so only the holder uses the record (I10).

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::NonNull;

use super::free_list::FreeList;
use super::size::SizeClass;
use crate::platform::report::fatal;

/// No more aligned than its record: some allocators take twice the memory to align one to its size.
const LAYOUT: Layout = match Layout::from_size_align(Page::BYTES, align_of::<Record>()) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

#[derive(Default)]
pub(super) struct Record {
    /// Blocks that have come back.
    pub(super) returned: FreeList,
    pub(super) returned_count: Cell<usize>,
    /// How many blocks from the first have ever been handed out. The rest are untouched.
    pub(super) carved: Cell<usize>,
    pub(super) capacity: Cell<usize>,
    /// For the `Directory`.
    pub(super) next_in_bucket: Cell<Option<Page>>,
    /// The page itself, while it is on no list.
    previous: Cell<Option<Page>>,
    next: Cell<Option<Page>>,
}

/// A live page, whose record this thread may use.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Page(NonNull<Record>);

impl Page {
    pub(super) const BYTES: usize = 32 * 1024;

    pub(super) fn new() -> Self {
        // SAFETY: the layout is not empty, and it starts with aligned room for a record (I10).
        let page = unsafe {
            let memory = NonNull::new(alloc::alloc(LAYOUT));
            let memory = memory.unwrap_or_else(|| alloc::handle_alloc_error(LAYOUT));
            memory.expose_provenance();
            memory.cast().write(Record::default());
            Self(memory.cast())
        };
        page.record().previous.set(Some(page));
        page
    }

    /// # Safety
    /// Every block is back, and the page is on no list and in no directory.
    pub(super) unsafe fn free(self) {
        // SAFETY: `new` allocated it with this layout, and nothing leads to it any more (I10).
        unsafe { alloc::dealloc(self.start(), LAYOUT) }
    }

    #[inline(always)]
    pub(super) fn record(&self) -> &Record {
        // SAFETY: `new` wrote the record there, and a `Page` is of a live page (I10).
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(super) fn start(self) -> *mut u8 {
        self.0.as_ptr() as *mut u8
    }

    #[inline(always)]
    pub(super) fn holds(self, block: usize) -> bool {
        block.wrapping_sub(self.0.as_ptr() as usize) < Self::BYTES
    }

    /// Starts an empty page afresh, for blocks of this size.
    pub(super) fn format(self, size: SizeClass) {
        let record = self.record();
        let room = self.start().addr() + Self::BYTES - self.block(0, size).addr();
        record.capacity.set(room / size.bytes());
        record.returned.take();
        record.returned_count.set(0);
        record.carved.set(0);
    }

    pub(super) fn block(self, index: usize, size: SizeClass) -> *mut u8 {
        let first = |start: usize| (start + size_of::<Record>()).next_multiple_of(size.align());
        self.start().map_addr(first).wrapping_add(index * size.bytes())
    }
}

/// Pages, linked through their records.
pub(super) struct PageList {
    first: Option<Page>,
    len: usize,
}

impl PageList {
    pub(super) const fn new() -> Self {
        Self { first: None, len: 0 }
    }

    pub(super) fn first(&self) -> Option<Page> {
        self.first
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn add(&mut self, page: Page) {
        if page.record().previous.replace(None) != Some(page) {
            fatal("a slab page is on two lists");
        }
        page.record().next.set(self.first);
        if let Some(next) = self.first.replace(page) {
            next.record().previous.set(Some(page));
        }
        self.len += 1;
    }

    pub(super) fn remove(&mut self, page: Page) {
        let (previous, next) =
            (page.record().previous.replace(Some(page)), page.record().next.get());
        match previous {
            Some(previous) if previous != page => previous.record().next.set(next),
            None if self.first == Some(page) => self.first = next,
            _ => fatal("a slab page is not on its list"),
        }
        if let Some(next) = next {
            next.record().previous.set(previous);
        }
        self.len -= 1;
    }

    pub(super) fn pop(&mut self) -> Option<Page> {
        self.first.inspect(|&page| self.remove(page))
    }
}
