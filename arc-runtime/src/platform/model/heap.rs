//! Stands in for the slabs. Freed memory is kept until the run ends, to catch uses of it.

use std::alloc::Layout;
use std::cell::RefCell;
use std::ptr::NonNull;

use loom::cell::UnsafeCell;

struct Block {
    start: NonNull<u8>,
    layout: Layout,
    /// Its spare capacity is the block, with some room to align that.
    _memory: Vec<u8>,
    is_freed: bool,
    /// Each use reads it and the free writes it, so loom reports a use not ordered before the free.
    canary: UnsafeCell<()>,
}

thread_local!(static BLOCKS: RefCell<Vec<Block>> = const { RefCell::new(Vec::new()) });

pub(super) fn reset() {
    BLOCKS.take();
}

pub(crate) fn live_blocks() -> usize {
    BLOCKS.with_borrow(|blocks| blocks.iter().filter(|block| !block.is_freed).count())
}

fn with_block_at(address: usize, work: impl FnOnce(&mut Block)) {
    let holds =
        |block: &&mut Block| address.wrapping_sub(block.start.addr().get()) < block.layout.size();
    BLOCKS.with_borrow_mut(|blocks| blocks.iter_mut().find(holds).map(work));
}

/// Notes a use of memory, which must be ordered before its free.
pub(super) fn note_use(address: usize) {
    assert_not_freed(address);
    with_block_at(address, |block| block.canary.with(|_| ()));
}

pub(super) fn assert_not_freed(address: usize) {
    with_block_at(address, |block| assert!(!block.is_freed, "use after free"));
}

#[derive(Clone, Copy)]
pub(crate) struct Shape(Layout);

impl Shape {
    pub(crate) const fn new(layout: Layout) -> Self {
        assert!(layout.size() != 0);
        Self(layout)
    }

    pub(crate) const fn of<T>() -> Self {
        Self::new(Layout::new::<T>())
    }
}

pub(crate) fn allocate(&Shape(layout): &Shape) -> NonNull<u8> {
    let mut memory = Vec::<u8>::with_capacity(layout.size() + layout.align() - 1);
    let start = memory.as_mut_ptr().map_addr(|address| address.next_multiple_of(layout.align()));
    let start = NonNull::new(start).expect("no allocation is at zero");
    start.expose_provenance();
    let block =
        Block { start, layout, _memory: memory, is_freed: false, canary: UnsafeCell::new(()) };
    BLOCKS.with_borrow_mut(|blocks| blocks.push(block));
    start
}

/// # Safety
/// None is needed; the signature is that of the slabs.
pub(crate) unsafe fn free(start: NonNull<u8>, &Shape(layout): &Shape) {
    with_block_at(start.addr().get(), |block| {
        assert_eq!((block.start, block.layout), (start, layout));
        assert!(!std::mem::replace(&mut block.is_freed, true), "double free");
        block.canary.with_mut(|_| ());
    });
}
