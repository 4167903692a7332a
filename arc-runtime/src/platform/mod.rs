//! The bottom layer: synchronisation, the operating system, and memory.

#[cfg_attr(arc_loom, path = "model/heap.rs")]
pub(crate) mod block_cache;
pub(crate) mod late_exit;
pub(crate) mod lock;
#[cfg(arc_loom)]
pub(crate) mod model;
pub(crate) mod os;
pub(crate) mod panics;
pub(crate) mod report;
pub(crate) mod switches;
#[cfg_attr(arc_loom, path = "model/sync.rs")]
pub(crate) mod sync;
#[cfg_attr(arc_loom, path = "model/thread_exit.rs")]
pub(crate) mod thread_exit;
