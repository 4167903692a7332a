//! The packed first word of an object.
//!
//! ```text
//! 63        46 45            6   5     4        3         2              1      0
//! | count - 1 | class address | hot | atomic | spilled | deallocating | weak | associations |
//! ```
//!
//! The count is stored less one, so that overflow and the last release both set the top bit, and
//! a confined retain or release is one addition and one branch. A 32-bit word has the same count
//! and flags, and leaves the class to the header.

use crate::platform::sync::limit;

const COUNT_SHIFT: u32 = usize::BITS - 18;
const FLAG_BITS: u32 = 6;
/// Descriptors are 256-aligned, which leaves two bits more than the flags need.
#[cfg(target_pointer_width = "64")]
const CLASS_SHIFT: u32 = 2;
const CLASS_MASK: usize = ONE - (1 << FLAG_BITS);
const COUNT_MASK: usize = ONE.wrapping_neg();

/// One reference, in place.
pub(super) const ONE: usize = 1 << COUNT_SHIFT;

/// Above this the count spills. As much again is headroom for threads that race the spill.
const INLINE_MAX: usize = limit(1 << 17, 8);
const OUT_OF_RANGE: usize = INLINE_MAX * ONE;
/// At this a spilled atomic count refills. It must exceed the threads that can race the refill.
pub(super) const REFILL_AT: usize = limit(1 << 15, 4);
/// References moved to or from the side table at a time.
pub(super) const CHUNK: usize = limit(1 << 16, 3);

pub(super) const HAS_ASSOCIATIONS: usize = 1;
pub(super) const WEAKLY_REFERENCED: usize = 1 << 1;
pub(super) const DEALLOCATING: usize = 1 << 2;
pub(super) const SPILLED: usize = 1 << 3;
pub(super) const ATOMIC: usize = 1 << 4;
/// Threads may hold parts of the count.
pub(super) const HOT: usize = 1 << 5;

/// A snapshot of the word.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Isa(pub(super) usize);

impl Isa {
    /// A new object with a count of one, unless the class's address needs more than 48 bits.
    #[cfg(target_pointer_width = "64")]
    #[inline(always)]
    pub(super) fn new(class_address: usize, flags: usize) -> Option<Self> {
        if class_address < const { 1 << (COUNT_SHIFT + CLASS_SHIFT) } {
            Some(Self(class_address >> CLASS_SHIFT | flags))
        } else {
            None
        }
    }

    #[cfg(target_pointer_width = "64")]
    #[inline(always)]
    pub(super) fn class_address(self) -> usize {
        (self.0 & CLASS_MASK) << CLASS_SHIFT
    }

    /// Is any of the flags set?
    #[inline(always)]
    pub(super) fn has(self, flags: usize) -> bool {
        self.0 & flags != 0
    }

    #[inline(always)]
    pub(super) fn inline_count(self) -> usize {
        self.0.wrapping_add(ONE) >> COUNT_SHIFT
    }

    /// Has the inline count just passed its maximum, or reached zero?
    #[inline(always)]
    pub(super) fn is_out_of_range(self) -> bool {
        self.0 & OUT_OF_RANGE != 0
    }

    #[inline(always)]
    pub(super) fn inline_count_is_one(self) -> bool {
        !self.has(COUNT_MASK)
    }

    /// Is there one reference, and no weak one that could make another?
    #[inline(always)]
    pub(super) fn is_unique(self) -> bool {
        self.0 & const { COUNT_MASK | SPILLED | HOT | WEAKLY_REFERENCED } == 0
    }

    /// After a subtraction from an atomic count: is there more to do than to store it?
    #[inline(always)]
    pub(super) fn needs_attention(self) -> bool {
        self.0 & const { OUT_OF_RANGE | SPILLED } != 0
    }

    /// After a change of the count: is the object confined, with no more to do than to store it?
    #[inline(always)]
    pub(super) fn is_plain_and_in_range(self) -> bool {
        self.0 & const { OUT_OF_RANGE | ATOMIC } == 0
    }

    #[inline(always)]
    pub(super) fn retained(self) -> Self {
        Self(self.0.wrapping_add(ONE))
    }

    #[inline(always)]
    pub(super) fn released(self) -> Self {
        Self(self.0.wrapping_sub(ONE))
    }

    /// The word during teardown, which holds one count so that a balanced retain is harmless.
    #[inline(always)]
    pub(super) fn deallocating(self) -> Self {
        Self(self.0 & const { CLASS_MASK | ATOMIC | HAS_ASSOCIATIONS } | DEALLOCATING)
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;

    const HIGHEST_CLASS: usize = (1 << 48) - 256;

    #[test]
    fn class_and_flags_survive_the_whole_count_range() {
        let mut isa = Isa::new(HIGHEST_CLASS, ATOMIC).unwrap();
        assert!(isa.is_unique() && isa.released().is_out_of_range());
        assert_eq!(isa.released().inline_count(), 0);
        for count in 1..=INLINE_MAX {
            assert_eq!((isa.inline_count(), isa.is_out_of_range()), (count, false));
            isa = isa.retained();
        }
        assert!(isa.is_out_of_range() && isa.has(ATOMIC) && !isa.has(ATOMIC - 1));
        assert_eq!(isa.class_address(), HIGHEST_CLASS);
    }

    #[test]
    fn a_class_above_48_bits_is_refused() {
        assert!(Isa::new(HIGHEST_CLASS + 256, 0).is_none());
    }
}
