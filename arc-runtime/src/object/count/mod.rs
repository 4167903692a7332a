//! Counting: who may update an object's words and how, and the strong count itself.
//!
//! Every object has one count in one place, its header. Three things only change how that is
//! updated, or lend parts of it out: a thread's `bias`, the side table (`spill`) and other threads'
//! `hot` counts. Destruction is left to `teardown`, through the class's descriptor.

pub(crate) mod access;
pub(crate) mod bias;
pub(crate) mod field_lock;
pub(crate) mod hot;
pub(crate) mod release;
pub(crate) mod retain;
mod scalar;
mod spill;
pub(crate) mod state_lock;
pub(super) mod update;
