//! Stands in for clean-up at thread exit: loom's own thread-locals are all gone by then.

use std::cell::RefCell;

loom::thread_local! {
    /// `None` once the thread is ending.
    static CLEAN_UPS: RefCell<Option<Vec<fn()>>> = RefCell::new(Some(Vec::new()));
}

macro_rules! at_thread_exit {
    ($clean_up:expr) => {
        $crate::platform::thread_exit::register($clean_up)
    };
}

pub(crate) use at_thread_exit;

pub(crate) fn register(clean_up: fn()) -> bool {
    CLEAN_UPS.with(|list| list.borrow_mut().as_mut().map(|list| list.push(clean_up)).is_some())
}

/// Ends the thread, as far as the runtime can tell. What follows is like a late destructor.
pub(crate) fn run_clean_ups() {
    CLEAN_UPS.with(RefCell::take).into_iter().flatten().for_each(|clean_up| clean_up());
}
