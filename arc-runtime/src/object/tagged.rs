//! Values that live in the pointer: a marker bit, three bits of class and the rest for the payload.

use std::num::NonZero;

/// No heap object has an odd address.
pub(crate) const MARKER: usize = 1;
const TAG_MASK: usize = 0b1110;
const PAYLOAD_SHIFT: u32 = 4;
pub(crate) const PAYLOAD_BITS: u32 = usize::BITS - PAYLOAD_SHIFT;

/// The numbers are Apple's.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tag {
    Text = 2,
    Number = 3,
}

impl Tag {
    /// Keeps the low [`PAYLOAD_BITS`] of the payload.
    #[inline(always)]
    pub(crate) fn pack(self, payload: usize) -> NonZero<usize> {
        NonZero::<usize>::MIN | (payload << PAYLOAD_SHIFT) | ((self as usize) << 1)
    }

    /// The class of a word that is tagged.
    #[inline(always)]
    pub(super) fn of(word: usize) -> Self {
        if word & TAG_MASK == (Self::Text as usize) << 1 { Self::Text } else { Self::Number }
    }
}

/// The payload, if the word is tagged.
#[inline(always)]
pub(crate) fn payload(word: usize) -> Option<usize> {
    if word & MARKER == 0 { None } else { Some(word >> PAYLOAD_SHIFT) }
}
