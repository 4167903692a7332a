//! Counts alike items, in an order that is the same on every run.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Each distinct item with its number, the commonest first.
pub(super) fn tally<T: Copy + Ord + Hash>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = FxHashMap::default();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(item, count)| (Reverse(count), item));
    counts
}
