//! One word of a page.
//!
//! Objects and slots are aligned to a word and tagged values never enter a pool, so the low three
//! bits are free. A 32-bit word has two, and no high ones, so there a slot is never repeated.

use std::num::NonZero;
use std::ptr::NonNull;

use crate::object::reference::{ObjectRef, OwnedObject};
use crate::platform::flat;

const BOUNDARY: usize = 1;
/// On a boundary: only the pool's own end may remove it. On an object: a borrow rests on it.
const PROTECTED: usize = 2;
const CAN_REPEAT: bool = usize::BITS == 64;
/// The top sixteen bits count extra releases. Unset, they are part of the address.
const REPEATED: usize = if CAN_REPEAT { 4 } else { 0 };
const FLAGS: usize = BOUNDARY | PROTECTED | REPEATED;
const REPEAT_SHIFT: u32 = usize::BITS - 16;
const REPEAT: usize = 1 << REPEAT_SHIFT;

/// Names an open pool: the address of its boundary, or a placeholder while the thread has no page.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Token(pub(crate) usize);

impl Token {
    pub(super) const NO_POOL: Self = Self(0);

    /// A placeholder is the boundary that it stands for.
    #[inline(always)]
    pub(super) fn placeholder(is_guarded: bool) -> Self {
        Self(Slot::boundary(Self::NO_POOL, is_guarded).0)
    }

    #[inline(always)]
    pub(super) fn is_placeholder(self) -> bool {
        self.0 & !PROTECTED == BOUNDARY
    }
}

/// A reference that a slot can hold: not a tagged value, which would read as a boundary.
pub(crate) struct Entry(OwnedObject);

impl Entry {
    /// A tagged value needs none.
    #[inline(always)]
    pub(crate) fn new(object: OwnedObject) -> Option<Self> {
        if object.borrow().is_tagged() { None } else { Some(Self(object)) }
    }

    #[inline(always)]
    pub(crate) fn object(&self) -> ObjectRef<'_> {
        self.0.borrow()
    }

    /// Passes the count to the caller.
    pub(super) fn into_address(self) -> NonZero<usize> {
        self.0.into_pointer().addr()
    }
}

/// Where it is kept, an object's slot owns one reference for each of its releases.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub(super) struct Slot(usize);

pub(super) enum Content {
    /// Left by a pool that ended before one inside it.
    Hole,
    Boundary {
        is_guarded: bool,
    },
    Object {
        object: NonNull<u8>,
        releases: usize,
        is_lent: bool,
    },
}

/// As much of the content as a drain needs, which is quicker to read.
pub(super) enum Kind {
    Single(NonNull<u8>),
    Repeated(NonNull<u8>),
    Hole,
    Boundary,
}

impl Slot {
    pub(super) const HOLE: Self = Self(0);
    /// Fills a slot before its release runs.
    pub(super) const SCRIBBLE: Self = Self(usize::from_ne_bytes([0xA3; _]));

    #[inline(always)]
    pub(super) fn boundary(enclosing: Token, is_guarded: bool) -> Self {
        Self(enclosing.0 | BOUNDARY | if is_guarded { PROTECTED } else { 0 })
    }

    /// The boundary that a placeholder stands for.
    #[inline(always)]
    pub(super) fn of_placeholder(token: Token) -> Self {
        Self(token.0 & PROTECTED | BOUNDARY)
    }

    #[inline(always)]
    pub(super) fn object(entry: Entry, is_lent: bool) -> Self {
        Self(entry.0.into_pointer().as_ptr().addr() | if is_lent { PROTECTED } else { 0 })
    }

    /// Of a boundary: the pool around its own.
    #[inline(always)]
    pub(super) fn enclosing(self) -> Token {
        Token(self.0 & !FLAGS)
    }

    #[inline(always)]
    fn address(self) -> usize {
        self.0 & !FLAGS & if self.0 & REPEATED == 0 { usize::MAX } else { REPEAT - 1 }
    }

    #[inline(always)]
    pub(super) fn content(self) -> Content {
        let is_protected = self.0 & PROTECTED != 0;
        if self.0 & BOUNDARY != 0 {
            return Content::Boundary { is_guarded: is_protected };
        }
        let releases = if self.0 & REPEATED == 0 { 1 } else { 1 + (self.0 >> REPEAT_SHIFT) };
        match flat::non_null(self.address() as *mut u8) {
            Some(object) => Content::Object { object, releases, is_lent: is_protected },
            None => Content::Hole,
        }
    }

    /// This slot with one more release, if `entry` is of the same object and there is room.
    #[inline(always)]
    pub(super) fn merged_with(self, entry: Self) -> Option<Self> {
        // A boundary differs in its low bit, so most entries leave at this first test.
        if !CAN_REPEAT || (self.0 ^ entry.0) & (REPEAT - 1) & !(PROTECTED | REPEATED) != 0 {
            return None;
        }
        if entry.0 >= REPEAT || self.address() != entry.address() {
            return None;
        }
        Some(Self(self.0.checked_add(REPEAT)? | REPEATED | entry.0 & PROTECTED))
    }

    #[inline(always)]
    pub(super) fn kind(self) -> Kind {
        if self.0 & (BOUNDARY | REPEATED) == 0 {
            let object = flat::non_null((self.0 & !PROTECTED) as *mut u8);
            if let Some(object) = object { Kind::Single(object) } else { Kind::Hole }
        } else if let Content::Object { object, .. } = self.content() {
            Kind::Repeated(object)
        } else {
            Kind::Boundary
        }
    }

    /// This object slot with one release fewer. It must stand for at least two.
    pub(super) fn less_one(self) -> Self {
        let word = self.0 - REPEAT;
        Self(if word < REPEAT { word & !REPEATED } else { word })
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;

    fn read(slot: Slot) -> Option<(usize, usize)> {
        match slot.content() {
            Content::Object { object, releases, .. } => Some((object.addr().get(), releases)),
            _ => None,
        }
    }

    #[test]
    fn a_slot_holds_65536_releases() {
        let one = Slot(0x7fff_0000_1008);
        let full = (1..65536).try_fold(one, |slot, _| slot.merged_with(one)).unwrap();
        assert_eq!(read(full), Some((0x7fff_0000_1008, 65536)));
        assert!(full.merged_with(one).is_none());
    }

    /// The end of a thread releases whatever is not marked, even under a borrow.
    #[test]
    fn a_merged_slot_is_lent_if_either_entry_was() {
        let entry = |is_lent| Slot(0x1008 | if is_lent { PROTECTED } else { 0 });
        for (older, newer) in [(false, false), (false, true), (true, false), (true, true)] {
            let merged = entry(older).merged_with(entry(newer)).unwrap();
            for slot in [merged, merged.less_one()] {
                let is_marked = matches!(slot.content(), Content::Object { is_lent: true, .. });
                assert_eq!(is_marked, older || newer);
            }
        }
    }

    #[test]
    fn an_address_with_high_bits_is_kept_whole_and_never_merges() {
        let (wide, narrow) = (Slot(0xb400_7fff_0000_1008), Slot(0x7fff_0000_1008));
        assert_eq!(read(wide), Some((0xb400_7fff_0000_1008, 1)));
        assert!(wide.merged_with(wide).is_none());
        assert!(wide.merged_with(narrow).is_none() && narrow.merged_with(wide).is_none());
    }
}
