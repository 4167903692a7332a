//! Finds the page that a block is from.
//!
//! Pages are hashed by the page-sized window of addresses that they start in, so a block's page is
//! under its own window or the one before. The chains run through the pages' records, which also
//! lets a leak checker reach every page.

use std::cell::Cell;

use super::page::Page;

const FEWEST_BUCKETS: usize = 16;

pub(super) struct Directory {
    /// None, or a power of two of them. They never shrink, so that freeing allocates nothing.
    buckets: Vec<Cell<Option<Page>>>,
    len: usize,
}

impl Directory {
    pub(super) const fn new() -> Self {
        Self { buckets: Vec::new(), len: 0 }
    }

    #[inline(always)]
    fn bucket(&self, address: usize) -> &Cell<Option<Page>> {
        let hash = ((address / Page::BYTES) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        &self.buckets.as_slice()[(hash >> 32) as usize & (self.buckets.len() - 1)]
    }

    pub(super) fn holding(&self, block: usize) -> Option<Page> {
        if self.len == 0 {
            return None;
        }
        match self.search(block, block) {
            None => self.search(block.wrapping_sub(Page::BYTES), block),
            found => found,
        }
    }

    #[inline(always)]
    fn search(&self, address: usize, block: usize) -> Option<Page> {
        let mut candidate = self.bucket(address).get();
        while let Some(page) = candidate
            && !page.holds(block)
        {
            candidate = page.record().next_in_bucket.get();
        }
        candidate
    }

    pub(super) fn add(&mut self, page: Page) {
        if self.len == self.buckets.len() {
            self.grow();
        }
        self.link(page);
        self.len += 1;
    }

    /// # Panics
    /// If the page is not here.
    pub(super) fn remove(&mut self, page: Page) {
        let (bucket, next) = (self.bucket(page.start().addr()), page.record().next_in_bucket.get());
        let mut chain = std::iter::successors(bucket.get(), |it| it.record().next_in_bucket.get());
        if bucket.get() == Some(page) {
            bucket.set(next);
        } else {
            let before = chain.find(|it| it.record().next_in_bucket.get() == Some(page));
            before.expect("the page is in the directory").record().next_in_bucket.set(next);
        }
        self.len -= 1;
    }

    fn link(&self, page: Page) {
        page.record().next_in_bucket.set(self.bucket(page.start().addr()).replace(Some(page)));
    }

    fn grow(&mut self) {
        let larger = vec![Cell::new(None); FEWEST_BUCKETS.max(2 * self.len)];
        for bucket in std::mem::replace(&mut self.buckets, larger) {
            while let Some(page) = bucket.get() {
                bucket.set(page.record().next_in_bucket.get());
                self.link(page);
            }
        }
    }
}
