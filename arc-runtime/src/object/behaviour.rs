//! What an object's own class decides, whatever the type of the handle: its overrides, the
//! protocols that a cast finds, and how it is copied and compared.
//!
//! All of it is built at compile time, by `class`, and is untyped here. Each function that is kept
//! may be given only an object of the class that lists it, or of a descendant (I7).

use std::any::TypeId;

use super::erased::ErasedFn;

/// The part of a descriptor that only a class with `extends`, `conforms` or `hashable` fills in.
#[derive(Clone, Copy)]
pub struct Behaviour {
    /// Those of its ancestors too.
    pub(crate) methods: Methods,
    pub(crate) conformances: &'static [Conformance],
    pub(crate) copier: Copier,
    pub(crate) equality: Option<&'static Equality>,
}

impl Behaviour {
    /// That of a class that decides nothing.
    pub const NONE: Self = Self {
        methods: Methods::new(&[None]),
        conformances: &[],
        copier: Copier(None),
        equality: None,
    };

    /// Gathers the parts.
    #[must_use]
    pub const fn new(
        methods: Methods,
        conformances: &'static [Conformance],
        copier: Copier,
        equality: Option<&'static Equality>,
    ) -> Self {
        Self { methods, conformances, copier, equality }
    }
}

/// One class's version of an overridable method.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Override {
    /// Tells the method from every other in a lineage.
    pub(crate) selector: std::num::NonZero<u64>,
    pub(crate) function: ErasedFn,
    /// The class that declared the method.
    pub(crate) owner: TypeId,
}

pub(crate) type Entry = Option<Override>;

/// The overrides that apply to a class: a hash table by selector, with linear probing. Its length
/// is a power of two, and it always has an empty entry.
#[derive(Clone, Copy)]
pub struct Methods {
    pub(crate) entries: &'static [Entry],
    /// Turns any number into the offset, in bytes, of an entry.
    mask: usize,
}

impl Methods {
    pub(crate) const fn new(entries: &'static [Entry]) -> Self {
        assert!(entries.len().is_power_of_two() && size_of::<Entry>().is_power_of_two());
        Self { entries, mask: (entries.len() - 1) * size_of::<Entry>() }
    }

    /// The index of the entry that holds this method, or else of the empty one that would.
    #[expect(clippy::cast_possible_truncation, reason = "a selector's low bits are a hash")]
    pub(crate) const fn place_of(entries: &[Entry], selector: u64) -> usize {
        let mut index = selector as usize / size_of::<Entry>() % entries.len();
        while matches!(&entries[index], Some(other) if other.selector.get() != selector) {
            index = (index + 1) % entries.len();
        }
        index
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "a selector's low bits are a hash")]
    pub(crate) fn find(&self, selector: u64) -> Option<&'static Override> {
        // SAFETY: `new` made the mask so that it gives the offset of an entry (I7).
        match unsafe { &*self.entries.as_ptr().byte_add(selector as usize & self.mask) } {
            Some(entry) if entry.selector.get() == selector => Some(entry),
            Some(_) => self.find_displaced(selector),
            None => None,
        }
    }

    /// Out of line, so that the usual call has no loop.
    #[cold]
    #[inline(never)]
    fn find_displaced(&self, selector: u64) -> Option<&'static Override> {
        self.entries[Self::place_of(self.entries, selector)].as_ref()
    }
}

/// A protocol that a cast can find.
pub struct Conformance {
    /// Of the `dyn` type, `P`.
    pub(crate) protocol: TypeId,
    /// A `fn(&C) -> &P`, which keeps the address.
    pub(crate) cast: ErasedFn,
}

/// A subclass's own `Copying`, if it has one: a `fn(&C) -> Strong<C>`.
#[derive(Clone, Copy)]
pub struct Copier(pub(crate) Option<ErasedFn>);

/// The `Eq` and `Hash` of a `hashable` class.
pub struct Equality {
    /// A `fn(&C, &C) -> bool`.
    pub(crate) eq: ErasedFn,
    /// A `fn(&C, &mut dyn Hasher)`.
    pub(crate) hash: ErasedFn,
}
