//! Tells a +0 function whether its caller is `#[ownership]` code.
//!
//! A wrong answer changes when an object dies, and never whether memory is safe.

use std::collections::BTreeMap;
use std::panic::Location;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use once_cell::race::OnceBox;

/// A line and a column.
type Position = (u32, u32);

/// The source range of one annotated body.
pub struct AnnotatedBody {
    /// As `file!()` gives it.
    pub file: &'static str,
    /// Of the opening brace.
    pub start: Position,
    /// Of the closing brace.
    pub end: Position,
}

inventory::collect!(AnnotatedBody);

const CACHE_SLOTS: usize = 1 << 16;
const CLAIMS: usize = 1;

/// Answers by the address of the location. The linker lays locations side by side, so they share a
/// slot only when half a megabyte apart, and only the pages that are used take memory.
static CACHE: [AtomicUsize; CACHE_SLOTS] = [const { AtomicUsize::new(0) }; CACHE_SLOTS];

#[inline(always)]
pub(crate) fn claims(site: &'static Location<'static>) -> bool {
    let address = std::ptr::from_ref(site).addr();
    let slot = &CACHE[address / align_of::<Location>() % CACHE_SLOTS];
    match slot.load(Relaxed) ^ address {
        CLAIMS => true,
        0 => false,
        _ => look_up(site, slot),
    }
}

#[cold]
fn look_up(site: &'static Location<'static>, slot: &AtomicUsize) -> bool {
    static INDEX: OnceBox<Index> = OnceBox::new();
    let position = (site.line(), site.column());
    let claims = INDEX.get_or_init(|| Box::new(index())).get(site.file()).is_some_and(|ranges| {
        let started = ranges.partition_point(|(start, _)| *start <= position);
        ranges[..started].last().is_some_and(|(_, end)| position <= *end)
    });
    slot.store(std::ptr::from_ref(site).addr() | usize::from(claims), Relaxed);
    claims
}

/// For each file, ranges that are sorted and do not overlap.
type Index = BTreeMap<&'static str, Vec<(Position, Position)>>;

fn index() -> Index {
    let mut index = Index::default();
    for body in inventory::iter::<AnnotatedBody> {
        index.entry(body.file).or_default().push((body.start, body.end));
    }
    for ranges in index.values_mut() {
        ranges.sort_unstable();
        ranges.dedup_by(|later, earlier| {
            let overlaps = later.0 <= earlier.1;
            if overlaps {
                earlier.1 = earlier.1.max(later.1);
            }
            overlaps
        });
    }
    index
}
