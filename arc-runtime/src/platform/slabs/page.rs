//! A slab page: blocks of one size, and after them the page's own record.
//!
//! A page is aligned to its size, so a block's address leads to the record. It belongs to no
//! thread. The lock of the list that it is on guards the record (I10).

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::{self, NonNull};

use crate::platform::copies::Maker;
use crate::platform::report::fatal;

const ALIGN: usize = 32 * 1024;
/// A little short, so that the global allocator's own header does not push the next page out.
const SIZE: usize = ALIGN - 16;
const LAYOUT: Layout = match Layout::from_size_align(SIZE, ALIGN) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};
/// Where the record is, and so the room for blocks.
const ROOM: usize = SIZE - size_of::<Record>();

/// Free blocks, each of which starts with the address of the next. Null ends the list.
pub(super) type Link = *mut u8;

pub(super) struct Record {
    pub(super) maker: Maker,
    /// Blocks that have come back.
    pub(super) returned: Cell<Link>,
    pub(super) returned_count: Cell<usize>,
    /// How many blocks from the start have ever been handed out. The rest are untouched.
    pub(super) carved: Cell<usize>,
    /// The page itself, while it is on no list.
    previous: Cell<Option<Page>>,
    next: Cell<Option<Page>>,
}

/// A live page, whose record this thread may use.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Page(NonNull<u8>);

impl Page {
    pub(super) const BYTES: usize = ALIGN;

    pub(super) fn capacity(block_size: usize) -> usize {
        ROOM / block_size
    }

    pub(super) fn new() -> Self {
        let record = Record {
            maker: Maker::THIS_COPY,
            returned: Cell::new(ptr::null_mut()),
            returned_count: Cell::new(0),
            carved: Cell::new(0),
            previous: Cell::new(None),
            next: Cell::new(None),
        };
        // SAFETY: the layout is not empty, and it ends with aligned room for a record (I10).
        let page = unsafe {
            let memory = NonNull::new(alloc::alloc(LAYOUT));
            let memory = memory.unwrap_or_else(|| alloc::handle_alloc_error(LAYOUT));
            memory.expose_provenance();
            memory.add(ROOM).cast().write(record);
            Self(memory)
        };
        page.record().previous.set(Some(page));
        page
    }

    /// # Safety
    /// Every block is back, and the page is on no list.
    pub(super) unsafe fn free(self) {
        // SAFETY: `new` allocated it with this layout, and nothing leads to it any more (I10).
        unsafe { alloc::dealloc(self.0.as_ptr(), LAYOUT) }
    }

    /// # Safety
    /// The block is from a page and has not come back. The caller holds the lock of its size.
    #[inline(always)]
    pub(super) unsafe fn holding(block: Link) -> Self {
        let start = ptr::with_exposed_provenance_mut(block.addr() & !(ALIGN - 1));
        // SAFETY: rounding down gives the page's own address, which `new` exposed (I10).
        Self(unsafe { NonNull::new_unchecked(start) })
    }

    #[inline(always)]
    pub(super) fn record(&self) -> &Record {
        // SAFETY: `new` wrote the record there, and a `Page` is of a live page (I10).
        unsafe { &*self.0.as_ptr().add(ROOM).cast() }
    }

    pub(super) fn block(self, index: usize, block_size: usize) -> Link {
        self.0.as_ptr().wrapping_add(index * block_size)
    }
}

/// Pages, linked through their records.
pub(super) struct PageList {
    first: Option<Page>,
    len: usize,
}

// SAFETY: pages belong to no thread, and the list's lock guards their records (I10).
unsafe impl Send for PageList {}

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
