//! The source ranges of the annotated bodies that are loaded, in a table that is searched by
//! position.
//!
//! The table is linked through the bodies' own statics, so it needs no building and allocates
//! nothing, and no part of it outlives the library that it came from.
//!
//! Neighbouring bodies, such as an impl's, share a registration. It is filed under the smallest
//! aligned run of 2ⁿ lines that holds them, and n is its level. A line lies in one run of each
//! level, so a search reads one short chain for each level in use.

use std::hash::BuildHasher;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicPtr};

use rustc_hash::FxBuildHasher;

/// A line and a column.
type Position = (u32, u32);

/// The source ranges of a few annotated bodies. A literal of it compiles sooner than a call would.
pub struct Registration {
    /// As `file!()` gives it.
    pub file: &'static str,
    /// The line and column of each one's opening brace, then those of its closing one.
    pub ranges: &'static [[u32; 4]],
    /// It starts as [`Listing::NONE`].
    pub listing: Listing,
}

impl Registration {
    pub(super) fn is_loaded(&self) -> bool {
        self.listing.is_loaded.load(Relaxed)
    }

    /// A line of the run that holds them all, and the run's level.
    fn run(&self) -> (u32, u32) {
        let line = self.ranges.first().map_or(0, |range| range[0]);
        let differing = self
            .ranges
            .iter()
            .fold(0, |bits, [start, _, end, _]| bits | (start ^ line) | (end ^ line));
        (line, differing.bit_width())
    }

    fn cover(&self, file: &str, position: Position) -> bool {
        self.ranges.iter().any(|range| holds(range, position)) && self.file == file
    }
}

fn holds(&[start_line, start_column, end_line, end_column]: &[u32; 4], position: Position) -> bool {
    ((start_line, start_column)..=(end_line, end_column)).contains(&position)
}

/// A registration's place in the table. It changes only through a `&mut Bodies`.
pub struct Listing {
    next: Link,
    is_loaded: AtomicBool,
}

impl Listing {
    /// That of one that is not yet in the table.
    #[expect(clippy::declare_interior_mutable_const, reason = "each static starts as a copy")]
    pub const NONE: Self = Self { next: Link::end(), is_loaded: AtomicBool::new(false) };
}

pub(super) struct Link(AtomicPtr<Registration>);

impl Link {
    pub(super) const fn end() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    fn get(&self) -> Option<&'static Registration> {
        // SAFETY: only `set` writes it, and a library unlinks its statics, under the lock that
        // every reader holds, before they are unmapped (I13).
        unsafe { self.0.load(Relaxed).as_ref() }
    }

    fn set(&self, to: Option<&'static Registration>) {
        self.0.store(to.map_or(ptr::null(), ptr::from_ref).cast_mut(), Relaxed);
    }

    /// This link and those after it.
    fn onwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |link| Some(&link.get()?.listing.next))
    }
}

pub(super) struct Bodies {
    chains: &'static [Link],
    highest_level: u32,
}

impl Bodies {
    /// The chains are empty, and are this table's alone.
    pub(super) const fn new(chains: &'static [Link]) -> Self {
        Self { chains, highest_level: 0 }
    }

    fn chain(&self, file_hash: u64, line: u32, level: u32) -> &Link {
        let hash = FxBuildHasher.hash_one((file_hash, line.unbounded_shr(level), level));
        #[expect(clippy::cast_possible_truncation, reason = "any bits of a hash will do")]
        &self.chains[hash as usize % self.chains.len()]
    }

    fn chain_of(&self, bodies: &Registration) -> &Link {
        let (line, level) = bodies.run();
        self.chain(FxBuildHasher.hash_one(bodies.file), line, level)
    }

    pub(super) fn insert(&mut self, new: &'static Registration) {
        self.highest_level = self.highest_level.max(new.run().1);
        let chain = self.chain_of(new);
        new.listing.next.set(chain.get());
        chain.set(Some(new));
        new.listing.is_loaded.store(true, Relaxed);
    }

    /// Destructors run in the reverse order of constructors, so the body is near its chain's start.
    pub(super) fn remove(&mut self, old: &Registration) {
        let leads_to_old = |link: &&Link| link.get().is_some_and(|next| ptr::eq(next, old));
        if let Some(link) = self.chain_of(old).onwards().find(leads_to_old) {
            link.set(old.listing.next.get());
        }
        old.listing.is_loaded.store(false, Relaxed);
    }

    /// Is this position inside any of the bodies?
    pub(super) fn cover(&self, file: &str, position: Position) -> bool {
        let file_hash = FxBuildHasher.hash_one(file);
        (0..=self.highest_level)
            .flat_map(|level| self.chain(file_hash, position.0, level).onwards())
            .filter_map(Link::get)
            .any(|registration| registration.cover(file, position))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::OnceLock;

    use super::*;

    #[test]
    fn every_range_of_lines_covers_just_itself_until_it_is_removed() {
        static CHAINS: [Link; 64] = [const { Link::end() }; 64];
        static RANGES: OnceLock<Vec<[u32; 4]>> = OnceLock::new();
        static REGISTRATIONS: OnceLock<Vec<Registration>> = OnceLock::new();
        let lines = || (1..=18).chain([1 << 31, u32::MAX]);
        let mut bodies = Bodies::new(&CHAINS);
        let ranges = lines().flat_map(|first| lines().map(move |last| [first, 5, last, 7]));
        let ranges =
            RANGES.get_or_init(|| ranges.filter(|[first, _, last, _]| first <= last).collect());
        let registrations = REGISTRATIONS.get_or_init(|| {
            ranges
                .chunks(1)
                .chain(ranges.chunks(3))
                .map(|ranges| Registration { file: "a.rs", ranges, listing: Listing::NONE })
                .collect()
        });

        for registration in registrations {
            let ranges = registration.ranges;
            bodies.insert(registration);
            for position in lines().flat_map(|line| [(line, 4), (line, 6), (line, 8)]) {
                let is_inside = ranges.iter().any(|range| holds(range, position));
                assert_eq!(bodies.cover("a.rs", position), is_inside);
                assert!(!bodies.cover("b.rs", position));
            }
            bodies.remove(registration);
        }

        for registration in registrations {
            bodies.insert(registration);
        }
        for oldest in registrations {
            assert!(bodies.cover("a.rs", (oldest.ranges[0][0], oldest.ranges[0][1])));
            bodies.remove(oldest);
        }
        assert!(bodies.chains.iter().all(|chain| chain.get().is_none()));
    }
}
