//! What lets a thread count an atomic object with plain loads and stores.
//!
//! A thread works inside a *section*: it announces what it is about to touch, then checks that it
//! still has the right to. Another thread takes that right away by the reverse steps: it changes
//! the state, then waits for the announcement to go. A process-wide barrier stands in for the fence
//! that the first one skips, so at least one of the two sees the other (I4).
//!
//! The right is either to a *domain*, a batch of one class's objects that the thread made, or to a
//! *slot*, its own share of a hot object's count.

mod budget;
pub(crate) mod domain;
pub(crate) mod policy;
pub(crate) mod record;
pub(crate) mod registry;
pub(crate) mod revocation;
pub(super) mod slot;
#[cfg(all(test, not(arc_loom)))]
mod waiting_tests;
