//! Which layouts the slabs serve.
//!
//! A block is aligned for any type of its size, and has room for a free list's link.

use std::alloc::Layout;

const STEP: usize = 8;
const LARGEST_SMALL: usize = 256;
/// The one large size, that of an autorelease pool's page. It takes the index that zero would.
const POOL_PAGE: usize = 4096;

pub(super) const SIZES: usize = LARGEST_SMALL / STEP + 1;

/// A size of block.
#[derive(Clone, Copy)]
pub(crate) struct SizeClass(usize);

impl SizeClass {
    #[inline]
    pub(crate) const fn of(layout: Layout) -> Option<Self> {
        let size = layout.size();
        if !size.is_multiple_of(STEP) || !size.is_multiple_of(layout.align()) {
            None
        } else if size != 0 && size <= LARGEST_SMALL {
            Some(Self(size / STEP))
        } else {
            std::hint::cold_path();
            if size == POOL_PAGE { Some(Self(0)) } else { None }
        }
    }

    #[inline(always)]
    pub(super) fn with_index(index: usize) -> Option<Self> {
        if index < SIZES { Some(Self(index)) } else { None }
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..SIZES).map(Self)
    }

    #[inline(always)]
    pub(super) const fn index(self) -> usize {
        self.0
    }

    /// The most that any type of the size can need.
    pub(super) fn align(self) -> usize {
        1 << self.bytes().trailing_zeros()
    }

    #[inline(always)]
    pub(super) fn bytes(self) -> usize {
        if self.0 == 0 { POOL_PAGE } else { self.index() * STEP }
    }
}
