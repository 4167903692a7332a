//! Stands in for the table of a thread's states: loom's own thread-locals are all gone by the time
//! that a thread exits.

use std::cell::RefCell;

use super::ThreadState;

loom::thread_local! {
    static CLEAN_UPS: RefCell<Vec<Box<dyn FnOnce()>>> = RefCell::new(Vec::new());
}

pub(super) fn find_or_make<T: ThreadState>() -> &'static T {
    let state = Box::into_raw(Box::<T>::default());
    let end = move || {
        T::cache(None);
        // SAFETY: the box was made above, and the cache no longer refers to it (I14).
        drop(unsafe { Box::from_raw(state) });
    };
    // Forgotten rather than dropped if the thread never ends, since loom is gone by then.
    CLEAN_UPS.with(|list| list.borrow_mut().push(Box::new(end)));
    // SAFETY: the box stays until `end` (I14).
    let state = unsafe { &*state };
    T::cache(Some(state));
    state
}

/// Ends the thread, as far as the runtime can tell. What follows is like a late destructor.
pub(crate) fn run_clean_ups() {
    CLEAN_UPS.with(RefCell::take).into_iter().for_each(|clean_up| clean_up());
}
