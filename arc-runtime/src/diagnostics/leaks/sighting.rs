//! What was seen of one object. It holds no reference, so any thread may keep it.

use super::graph::Edge;
use crate::diagnostics::inspector::Place;

#[derive(Clone, Default)]
pub(super) struct Sighting {
    pub(super) count: usize,
    pub(super) pooled: usize,
    pub(super) weak_word: Option<usize>,
    pub(super) links: Vec<(Edge, Link)>,
    pub(super) opaque: Vec<(Place, &'static str)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Link {
    Address(usize),
    WeakWord(usize),
    /// In the survey that made the sighting, which spares a look-up.
    Position(usize),
}
