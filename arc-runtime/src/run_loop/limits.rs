//! How much the loop does in a row, and how much room it keeps after a burst.

/// The most callbacks of one kind that run in a row. It bounds what a backlog puts in one pool.
pub(super) const BATCH: usize = 256;

/// The capacity to shrink a queue or table to, if it is mostly empty. A small one keeps its room,
/// so that a steady loop does not allocate, and a large one halves, so that shrinking is linear.
#[inline]
pub(super) fn smaller_capacity(length: usize, capacity: usize) -> Option<usize> {
    let needed = length.max(BATCH);
    (capacity > 4 * needed).then_some(2 * needed)
}
