//! Autorelease pools: one stack of pages for each thread, and the return-value handoff.
//!
//! Pages belong to one thread, and the slots below a page's `next` are valid. Only a guard's own end
//! removes its boundary or releases what it has lent (I8).

pub(crate) mod current;
mod drain;
pub(crate) mod guard;
pub(crate) mod handoff;
mod open;
mod out_of_order;
mod page;
pub(crate) mod slot;
pub(crate) mod snapshot;
mod stack;
pub(crate) mod warnings;
