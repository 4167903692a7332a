//! The side table for what does not fit in a header. An object has an entry only while it lives.

use std::collections::BTreeMap;

use super::key::Key;
use crate::object::header::Counting;
use crate::platform::lock::{Guard, STRIPES, locks};

pub(in crate::object) struct Overflow {
    pub(in crate::object) spilled: BTreeMap<Key, Spilled>,
    /// Weak entries whose address is too wide for a header.
    pub(in crate::object) wide_weak_entries: BTreeMap<Key, usize>,
}

pub(in crate::object) struct Spilled {
    pub(in crate::object) count: usize,
    pub(in crate::object) counting: Counting,
}

locks! {
    static TABLES: [Overflow; STRIPES] =
        Overflow { spilled: BTreeMap::new(), wide_weak_entries: BTreeMap::new() }, Overflow;
}

impl Key {
    pub(in crate::object) fn lock_overflow(self) -> Guard<'static, Overflow> {
        TABLES.lock(self.stripe())
    }
}
