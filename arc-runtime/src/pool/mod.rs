//! Autorelease pools: one stack of pages for each thread, and the return-value handoff.

mod drain;
pub(crate) mod guard;
pub(crate) mod handoff;
mod page;
pub(crate) mod slot;
pub(crate) mod snapshot;
pub(crate) mod stack;
mod warnings;
