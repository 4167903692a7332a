//! Values that live in the pointer: a marker bit, three bits of class and sixty of payload.

use std::num::NonZero;

/// No heap object has an odd address.
pub(super) const MARKER: usize = 1;
const TAG_MASK: usize = 0b1110;
const PAYLOAD_SHIFT: u32 = 4;

/// The numbers are Apple's.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tag {
    Text = 2,
    Number = 3,
}

impl Tag {
    /// Keeps the low sixty bits of the payload.
    #[inline(always)]
    pub(crate) fn pack(self, payload: usize) -> NonZero<usize> {
        NonZero::<usize>::MIN | (payload << PAYLOAD_SHIFT) | ((self as usize) << 1)
    }

    #[inline(always)]
    pub(crate) fn unpack(word: usize) -> Option<(Self, usize)> {
        let tag =
            if word & TAG_MASK == (Self::Text as usize) << 1 { Self::Text } else { Self::Number };
        (word & MARKER != 0).then_some((tag, word >> PAYLOAD_SHIFT))
    }
}
