use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// A global allocator that counts for the whole process, so use it with
/// [`in_child_process`](crate::in_child_process).
pub struct CountingAllocator;

/// Starts high, since a test may free what the main thread allocated.
static LIVE_BYTES: AtomicUsize = AtomicUsize::new(usize::MAX / 4);
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

/// The harness goes on allocating on the main thread while a test runs, so that is not counted.
fn is_main_thread() -> bool {
    static FIRST_TO_ALLOCATE: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static MARKER: u8 = const { 0 });
    if cfg!(target_family = "wasm") {
        return false;
    }
    let me = MARKER.with(|marker| std::ptr::from_ref(marker).addr());
    FIRST_TO_ALLOCATE
        .compare_exchange(0, me, Relaxed, Relaxed)
        .map_or_else(|first| first == me, |_| true)
}

impl CountingAllocator {
    /// Bytes allocated and not freed, plus a constant.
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
        if !is_main_thread() {
            LIVE_BYTES.fetch_add(layout.size(), Relaxed);
            ALLOCATIONS.fetch_add(1, Relaxed);
        }
        // SAFETY: the caller's duties are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if !is_main_thread() {
            LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        }
        // SAFETY: the caller's duties are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}
