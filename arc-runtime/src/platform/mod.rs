//! The bottom layer: synchronisation, threads, memory and the operating system.
//!
//! Nothing here knows what an object is. Under `--cfg arc_loom`, files of `model/` stand in for the
//! modules that the model checker has to see into.

pub(crate) mod auto_traits;
pub(crate) mod copies;
pub(crate) mod flat;
pub(crate) mod fork;
pub(crate) mod lock;
#[cfg(arc_loom)]
pub(crate) mod model;
pub(crate) mod os;
pub(crate) mod panics;
pub(crate) mod report;
#[cfg_attr(arc_loom, path = "model/heap.rs")]
pub(crate) mod slabs;
#[cfg_attr(arc_loom, path = "model/stack.rs")]
pub(crate) mod stack;
pub(crate) mod switches;
#[cfg_attr(arc_loom, path = "model/sync.rs")]
pub(crate) mod sync;
pub(crate) mod thread;
pub(crate) mod thread_locals;
#[cfg(not(arc_loom))]
mod word;
