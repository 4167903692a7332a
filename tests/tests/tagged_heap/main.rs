//! Heap addresses with high bits set, as on Android. Arm ignores the top byte of a pointer.
#![cfg(all(target_arch = "aarch64", target_os = "linux"))]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::{Barrier, Once};

use arc_runtime::prelude::*;
use arc_tests::atomic::Node;
use arc_tests::{Journal, scaled};

const TAG: usize = 0xb4 << 56;

struct TaggingAllocator;

// SAFETY: it passes every call on to the system's allocator, and the processor ignores the tag.
unsafe impl GlobalAlloc for TaggingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // The first allocation comes before any second thread, so every thread inherits this.
        static LET_THE_KERNEL_TAKE_TAGS: Once = Once::new();
        LET_THE_KERNEL_TAKE_TAGS.call_once(|| {
            // SAFETY: the call takes no pointers.
            unsafe { libc::prctl(libc::PR_SET_TAGGED_ADDR_CTRL, 1_u64, 0_u64, 0_u64, 0_u64) };
        });
        // SAFETY: the caller's duties are the same.
        let pointer = unsafe { System.alloc(layout) };
        if pointer.is_null() { pointer } else { pointer.map_addr(|address| address | TAG) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        assert_eq!(pointer.addr() & TAG, TAG, "the tag was lost");
        // SAFETY: the caller's duties are the same.
        unsafe { System.dealloc(pointer.map_addr(|address| address & !TAG), layout) }
    }
}

#[global_allocator]
static ALLOCATOR: TaggingAllocator = TaggingAllocator;

arc_tests::for_both_threadings!(wide_addresses);

#[test]
fn threads_that_race_to_attach_a_wide_entry_share_one() {
    let journal = Journal::new();
    let nodes: Vec<_> = (0..scaled(2000)).map(|_| Node::new(&journal, "node")).collect();
    let start = Barrier::new(2);
    let watch = |node: &Strong<Node>| {
        start.wait();
        node.to_weak()
    };
    let watch_all = || nodes.iter().map(watch).collect::<Vec<_>>();
    let (ours, theirs) = std::thread::scope(|scope| {
        let rival = scope.spawn(watch_all);
        (watch_all(), rival.join().unwrap())
    });
    assert!(ours.iter().zip(&theirs).all(|(a, b)| Weak::ptr_eq(a, b) && a.load().is_some()));
    drop(nodes);
    assert!(theirs.iter().all(Weak::is_nil) && journal.count() == theirs.len());
}
