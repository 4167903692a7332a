//! What the side tables are indexed by.

use crate::platform::lock::STRIPES;

/// An address, disguised so that a leak checker does not take it for a reference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::object) struct Key(usize);

impl Key {
    #[inline]
    pub(in crate::object) fn new(address: usize) -> Self {
        Self(!address)
    }

    #[inline]
    pub(in crate::object) fn stripe(self) -> usize {
        let address = !self.0;
        ((address >> 4) ^ (address >> 9)) % STRIPES
    }
}
