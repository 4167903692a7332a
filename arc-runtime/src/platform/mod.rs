//! The bottom layer: synchronisation, the operating system, and memory.

pub(crate) mod block_cache;
pub(crate) mod lock;
pub(crate) mod os;
pub(crate) mod panics;
pub(crate) mod report;
pub(crate) mod switches;
pub(crate) mod sync;
pub(crate) mod thread_exit;
