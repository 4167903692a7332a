//! Object memory: the global allocator behind a bounded per-thread cache of small blocks.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::NonNull;

use super::switches;
use super::thread_exit::at_thread_exit;

const ALIGN: usize = 8;
const LARGEST_BLOCK: usize = 256;
const BYTES_PER_SIZE: usize = 64 * 1024;

type Link = Option<NonNull<u8>>;

/// Free blocks of one size, linked through their first word.
struct Bin {
    head: Cell<Link>,
    /// Zero before the cache opens and after it closes, so one test covers those and a full bin.
    room: Cell<usize>,
}

struct Cache {
    bins: [Bin; LARGEST_BLOCK / ALIGN + 1],
    was_opened: Cell<bool>,
}

thread_local! {
    static CACHE: Cache = const {
        Cache {
            bins: [const { Bin { head: Cell::new(None), room: Cell::new(0) } }; _],
            was_opened: Cell::new(false),
        }
    };
}

#[inline(always)]
fn bin_index(layout: Layout) -> Option<usize> {
    let size = layout.size();
    (layout.align() == ALIGN && size <= LARGEST_BLOCK && size.is_multiple_of(ALIGN))
        .then_some(size / ALIGN)
}

impl Bin {
    #[inline(always)]
    fn pop(&self) -> Link {
        let block = self.head.get()?;
        // SAFETY: a cached block is ours and starts with its link (I10).
        self.head.set(unsafe { block.cast::<Link>().read() });
        self.room.set(self.room.get() + 1);
        Some(block)
    }
}

/// # Safety
/// The layout is at least a word in size.
#[inline(always)]
pub(crate) unsafe fn allocate(layout: Layout) -> NonNull<u8> {
    bin_index(layout)
        .and_then(|index| CACHE.with(|cache| cache.bins[index].pop()))
        // SAFETY: the size is not zero, as the caller promises (I10).
        .or_else(|| NonNull::new(unsafe { alloc::alloc(layout) }))
        .unwrap_or_else(|| alloc::handle_alloc_error(layout))
}

/// # Safety
/// The block came from [`allocate`] with this layout, and nothing uses it again.
#[inline(always)]
pub(crate) unsafe fn free(block: NonNull<u8>, layout: Layout) {
    let cached = bin_index(layout).is_some_and(|index| {
        CACHE.with(|cache| {
            let bin = &cache.bins[index];
            let Some(room) = bin.room.get().checked_sub(1) else {
                if !cache.was_opened.get() {
                    open();
                }
                return false;
            };
            // SAFETY: the caller gave the block up, and it has room for a link (I10).
            unsafe { block.cast::<Link>().write(bin.head.replace(Some(block))) };
            bin.room.set(room);
            true
        })
    });
    if !cached {
        // SAFETY: every block comes from the global allocator with its own layout (I10).
        unsafe { alloc::dealloc(block.as_ptr(), layout) }
    }
}

#[cold]
fn open() {
    CACHE.with(|cache| {
        cache.was_opened.set(true);
        if !switches::get().disable_caches && at_thread_exit!(close) {
            for (index, bin) in cache.bins.iter().enumerate().skip(1) {
                bin.room.set(BYTES_PER_SIZE / (index * ALIGN));
            }
        }
    });
}

fn close() {
    CACHE.with(|cache| {
        for (index, bin) in cache.bins.iter().enumerate() {
            while let Some(block) = bin.pop() {
                // SAFETY: a bin holds unused blocks of exactly this layout (I10).
                unsafe {
                    alloc::dealloc(
                        block.as_ptr(),
                        Layout::from_size_align_unchecked(index * ALIGN, ALIGN),
                    );
                }
            }
            bin.room.set(0);
        }
    });
}
