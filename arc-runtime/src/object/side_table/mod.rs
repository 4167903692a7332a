//! The striped tables that hold what does not fit in a header.

pub(crate) mod associations;

use std::collections::BTreeMap;
use std::mem;

use self::associations::Owners;
use super::fork;
use super::weak::slab::Slabs;
use crate::platform::lock::{Guard, Lock};
use crate::platform::sync::{global, limit, repeat};

const STRIPES: usize = limit(64, 1);

pub(super) struct SideTable {
    pub(super) spilled_counts: BTreeMap<Key, usize>,
    /// The memory of weak entries.
    pub(super) weak_slabs: Slabs,
    /// Entries whose address is too wide to cache in a header.
    pub(super) wide_weak_entries: BTreeMap<Key, usize>,
}

#[repr(align(128))]
struct Stripe {
    table: Lock<SideTable>,
    /// Has a lock of its own, taken first, because reading an association retains and may spill.
    associations: Lock<Owners>,
}

global! {
    static TABLES: [Stripe; STRIPES] = repeat![
        Stripe {
            table: Lock::new(SideTable {
                spilled_counts: BTreeMap::new(),
                weak_slabs: Slabs::new(),
                wide_weak_entries: BTreeMap::new(),
            }),
            associations: Lock::new(Owners::with_hasher(rustc_hash::FxBuildHasher)),
        };
        STRIPES
    ];
}

/// An address, disguised so that a leak checker does not take it for a reference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(usize);

impl Key {
    #[inline]
    pub(super) fn new(address: usize) -> Self {
        Self(!address)
    }

    #[inline]
    fn stripe(self) -> &'static Stripe {
        fork::install_handlers();
        let address = !self.0;
        &TABLES[((address >> 4) ^ (address >> 9)) % STRIPES]
    }

    #[inline]
    pub(super) fn lock_table(self) -> Guard<'static, SideTable> {
        self.stripe().table.lock()
    }

    #[inline]
    pub(super) fn lock_associations(self) -> Guard<'static, Owners> {
        self.stripe().associations.lock()
    }
}

pub(super) fn before_fork() {
    for stripe in TABLES.as_slice() {
        mem::forget(stripe.associations.lock());
    }
    for stripe in TABLES.as_slice() {
        mem::forget(stripe.table.lock());
    }
}

/// # Safety
/// This thread called [`before_fork`].
pub(super) unsafe fn after_fork() {
    for stripe in TABLES.as_slice() {
        // SAFETY: `before_fork` forgot both guards (I9).
        drop(unsafe { (stripe.table.resume(), stripe.associations.resume()) });
    }
}
