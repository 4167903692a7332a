use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// A global allocator that counts for the whole process, so use it with
/// [`in_child_process`](crate::in_child_process).
pub struct CountingAllocator;

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

impl CountingAllocator {
    /// Bytes allocated and not freed.
    pub fn live_bytes() -> usize {
        LIVE_BYTES.load(Relaxed)
    }

    /// Calls to the allocator so far.
    pub fn allocations() -> usize {
        ALLOCATIONS.load(Relaxed)
    }

    /// How many more bytes are live after `work` than before it.
    pub fn growth(work: impl FnOnce()) -> usize {
        let before = Self::live_bytes();
        work();
        Self::live_bytes().saturating_sub(before)
    }
}

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size(), Relaxed);
        ALLOCATIONS.fetch_add(1, Relaxed);
        // SAFETY: the caller's duties are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's duties are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}
