//! Free blocks, linked through their first words.
//!
//! A list is the one holder of its blocks (I10). They are all from pages, and a page stays until
//! every one of its blocks is back on its own list.

use std::ptr;

use super::page::Page;
use crate::platform::flat::{self, FlatCell};

/// The address of a free block, which starts with that of the next. Null ends a list.
type Link = *mut u8;

#[derive(Default)]
pub(super) struct FreeList(FlatCell<Link>);

impl FreeList {
    /// The address of the first block, or zero.
    #[inline(always)]
    pub(super) fn first(&self) -> usize {
        self.0.get() as usize
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.first() == 0
    }

    /// Null if it is empty. A debug build would test an `Option` twice.
    #[inline(always)]
    pub(super) fn pop(&self) -> *mut u8 {
        let block = self.0.get();
        if block as usize != 0 {
            // SAFETY: the block is this list's, so `push` wrote its link (I10).
            self.0.set(*unsafe { flat::borrow(block as *const Link) });
        }
        block
    }

    /// # Safety
    /// The block is from a page, is of the list's size, and is the caller's to give up.
    #[inline(always)]
    pub(super) unsafe fn push(&self, block: *mut u8) {
        // SAFETY: the caller gave the block up, and every size has room for a link (I10).
        *unsafe { flat::borrow_mut(block as *mut Link) } = self.0.get();
        self.0.set(block);
    }

    pub(super) fn take(&self) -> Self {
        Self(FlatCell::new(self.0.replace(ptr::null_mut())))
    }

    #[cfg(test)]
    pub(super) fn len(&self) -> usize {
        let copy = Self(FlatCell::new(self.0.get()));
        std::iter::from_fn(|| flat::non_null(copy.pop())).count()
    }

    /// The blocks that it had are lost.
    ///
    /// # Safety
    /// The new ones are of the list's size.
    #[expect(clippy::needless_pass_by_value, reason = "it takes the blocks over")]
    pub(super) unsafe fn set(&self, blocks: Self) {
        self.0.set(blocks.0.get());
    }

    /// Gives the first block back to its page, in one piece with those after it that are on that
    /// page too. Says how many it moved.
    #[inline(always)]
    pub(super) fn move_run(&self, page: Page) -> usize {
        let (first, mut count) = (self.0.get(), 1);
        assert!(page.holds(first as usize));
        let to = &page.record().returned;
        // SAFETY: no page holds null, so each block reached is this list's, and starts with its
        // link (I10).
        unsafe {
            let mut tail = flat::borrow_mut(first as *mut Link);
            while page.holds(*tail as usize) {
                tail = flat::borrow_mut(*tail as *mut Link);
                count += 1;
            }
            self.0.set(*tail);
            *tail = to.0.get();
        }
        to.0.set(first);
        count
    }
}
