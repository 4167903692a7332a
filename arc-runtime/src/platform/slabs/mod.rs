//! The memory of objects, weak entries and pool pages.
//!
//! Small blocks come from shared pages (`shelf`), through a bin for each size that each thread
//! keeps. No page has an owner, so a free on another thread is like any other. Large blocks, and
//! with `ARC_DISABLE_CACHES` all blocks, come straight from the global allocator.
//!
//! A block is held by one bin, one page or one user at a time (I10).

mod directory;
mod free_list;
mod page;
mod shelf;
mod size;

use std::alloc::{self, Layout};
use std::ptr::NonNull;

use self::free_list::FreeList;
use self::size::{SIZES, SizeClass};
use super::flat::{self, FlatCell};
use super::switches;
use super::thread::{Cached, Layer, ThreadState, cached};

const MOST_BYTES_IN_A_BIN: usize = 64 * 1024;
/// What a bin holds at first, and while its thread frees blocks of pages all over the heap: each
/// such block keeps a whole page from going back.
const FEWEST_BLOCKS_IN_A_BIN: usize = 8;

/// A layout, with what the slabs make of it. For a type it is worked out at compile time.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    layout: Layout,
    /// The index of its size, or `SIZES` if it has none. An `Option` would cost a debug build more.
    bin: usize,
}

impl Shape {
    /// # Panics
    /// If the layout is empty.
    #[inline]
    pub(crate) const fn new(layout: Layout) -> Self {
        assert!(layout.size() != 0);
        let bin = if let Some(size) = SizeClass::of(layout) { size.index() } else { SIZES };
        Self { layout, bin }
    }

    pub(crate) const fn of<T>() -> Self {
        Self::new(Layout::new::<T>())
    }
}

/// Free blocks of one size.
#[derive(Default)]
struct Bin {
    list: FreeList,
    /// How many more it takes. It stays zero if caches are disabled.
    room: FlatCell<usize>,
    limit: FlatCell<usize>,
    /// Has it overflowed since it last ran dry?
    is_draining: FlatCell<bool>,
}

struct Bins([Bin; SIZES]);

cached!(Bins);

impl ThreadState for Bins {
    const LAYER: Layer = Layer::Slabs;
}

impl Default for Bins {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Bin::default()))
    }
}

impl Drop for Bins {
    fn drop(&mut self) {
        for (size, bin) in SizeClass::all().zip(&self.0) {
            if !bin.list.is_empty() {
                shelf::give_back(size, &bin.list);
            }
        }
    }
}

/// Uninitialised memory of the shape, whose provenance is exposed.
#[inline(always)]
pub(crate) fn allocate(shape: &Shape) -> NonNull<u8> {
    if shape.bin < SIZES
        && let Some(bins) = Bins::cached()
    {
        let bin = &bins.0[shape.bin];
        if let Some(block) = flat::non_null(bin.list.pop()) {
            bin.room.set(bin.room.get().wrapping_add(1));
            return block;
        }
    }
    allocate_slowly(shape.layout)
}

/// # Safety
/// The block came from [`allocate`] with this shape, and nothing uses it again.
#[inline(always)]
pub(crate) unsafe fn free(block: NonNull<u8>, shape: &Shape) {
    if shape.bin < SIZES
        && let Some(bins) = Bins::cached()
    {
        let bin = &bins.0[shape.bin];
        let room = bin.room.get();
        if room != 0 {
            // SAFETY: the caller gave the block up. A bin has room only if caches are on, and then
            // every block of its size is from a page (I10).
            unsafe { bin.list.push(block.as_ptr()) };
            return bin.room.set(room.wrapping_sub(1));
        }
    }
    // SAFETY: the caller gave the block up, and no bin has taken it (I10).
    unsafe { free_slowly(block, shape.layout) }
}

fn slab_size(shape: &Shape) -> Option<SizeClass> {
    SizeClass::with_index(shape.bin).filter(|_| !are_disabled())
}

/// Does every block come straight from the global allocator?
pub(crate) fn are_disabled() -> bool {
    switches::get().disable_caches
}

// These two take the layout by value and cannot unwind. So a caller's shape stays a constant, and the
// fields of its new object stay in registers.

#[cold]
#[inline(never)]
#[expect(improper_ctypes_definitions, reason = "only Rust calls it")]
extern "C" fn allocate_slowly(layout: Layout) -> NonNull<u8> {
    let shape = &Shape::new(layout);
    let Some(size) = slab_size(shape) else {
        // SAFETY: `Shape::new` refuses an empty layout (I10).
        let block = NonNull::new(unsafe { alloc::alloc(shape.layout) });
        let block = block.unwrap_or_else(|| alloc::handle_alloc_error(shape.layout));
        block.expose_provenance();
        return block;
    };
    let bin = &Bins::current().0[size.index()];
    if bin.list.is_empty() {
        // A bin is filled to half its limit, so that it does not swing between empty and full.
        let limit = bin.doubled_limit(size);
        let (list, count) = shelf::borrow(size, limit / 2);
        // SAFETY: the bin and the loan are of one size (I10).
        unsafe { bin.list.set(list) };
        bin.limit.set(limit.max(2 * count));
        bin.room.set(bin.limit.get() - count);
        bin.is_draining.set(false);
    }
    allocate(shape)
}

/// # Safety
/// The block came from [`allocate`] with this shape, and nothing uses it again.
#[cold]
#[inline(never)]
#[expect(improper_ctypes_definitions, reason = "only Rust calls it")]
unsafe extern "C" fn free_slowly(block: NonNull<u8>, layout: Layout) {
    let shape = &Shape::new(layout);
    let Some(size) = slab_size(shape) else {
        // SAFETY: `allocate_slowly` took it from the global allocator with this layout (I10).
        return unsafe { alloc::dealloc(block.as_ptr(), shape.layout) };
    };
    let bin = &Bins::current().0[size.index()];
    if bin.room.get() == 0 {
        let runs = shelf::give_back(size, &bin.list);
        if bin.is_draining.replace(true) && runs > FEWEST_BLOCKS_IN_A_BIN {
            bin.limit.set(FEWEST_BLOCKS_IN_A_BIN);
        } else if runs <= FEWEST_BLOCKS_IN_A_BIN / 4 {
            bin.limit.set(bin.doubled_limit(size));
        }
        bin.room.set(bin.limit.get());
    }
    // SAFETY: it is the caller's block still, and now the bin has room (I10).
    unsafe { free(block, shape) }
}

impl Bin {
    fn doubled_limit(&self, size: SizeClass) -> usize {
        (2 * self.limit.get()).clamp(FEWEST_BLOCKS_IN_A_BIN, MOST_BYTES_IN_A_BIN / size.bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bin_holds_no_more_than_its_limit() {
        let shape = Shape::of::<[u64; 25]>();
        let Some(size) = slab_size(&shape) else { return assert!(are_disabled()) };
        let bin = &Bins::current().0[size.index()];
        let check = || {
            assert_eq!(bin.list.len() + bin.room.get(), bin.limit.get());
            assert!(bin.limit.get() * size.bytes() <= MOST_BYTES_IN_A_BIN);
        };
        let blocks: Vec<_> = (0..1000).map(|_| allocate(&shape)).inspect(|_| check()).collect();
        for block in blocks {
            // SAFETY: it was allocated above with this shape, and is not used again (I10).
            unsafe { free(block, &shape) };
            check();
        }
    }
}
