//! Where this thread stands in a fork.
//!
//! Handlers that were registered before ours run between our own, and may use the runtime. In the
//! child that is before we have been told that the other threads are gone.

use std::cell::Cell;

thread_local! {
    /// The id of the process, from our first handler until our second.
    static FORKING: Cell<Option<u32>> = const { Cell::new(None) };
}

pub(super) fn begin() {
    FORKING.set(Some(std::process::id()));
}

pub(super) fn end() {
    FORKING.set(None);
}

pub(super) fn is_under_way_here() -> bool {
    FORKING.get().is_some()
}

/// Is this the child of a fork whose handlers are still running?
pub(crate) fn is_new_child() -> bool {
    FORKING.get().is_some_and(|parent| parent != std::process::id())
}
