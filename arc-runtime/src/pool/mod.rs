//! Autorelease pools: one stack of pages for each thread, and the return-value handoff.
//!
//! The work is in two halves. `pages` follows pointers, and runs no user code. The rest releases
//! objects and reports events, which may do anything to the pools, and cannot name a page (I8).

pub(crate) mod current;
mod drain;
pub(crate) mod guard;
pub(crate) mod handoff;
mod pages;
pub(crate) mod snapshot;
mod stack;
pub(crate) mod warnings;

pub(crate) use pages::Token;
