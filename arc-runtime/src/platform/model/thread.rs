//! Stands in for the table of a thread's states: loom's own thread-locals are all gone by the time
//! that a thread exits.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::ThreadState;

loom::thread_local! {
    static CLEAN_UPS: RefCell<Vec<Box<dyn FnOnce()>>> = RefCell::new(Vec::new());
}

pub(super) fn find_or_make<T: ThreadState>() -> &'static T {
    // Forgotten rather than dropped if the thread never ends, since loom is gone by then.
    let owner = ManuallyDrop::new(Rc::<T>::default());
    // SAFETY: only `end` drops the state, once the cache no longer refers to it (I14).
    let state = unsafe { &*Rc::as_ptr(&owner) };
    let end = move || {
        T::cache(None);
        drop(ManuallyDrop::into_inner(owner));
    };
    CLEAN_UPS.with(|list| list.borrow_mut().push(Box::new(end)));
    T::cache(Some(state));
    state
}

/// Ends the thread, as far as the runtime can tell. What follows is like a late destructor.
pub(crate) fn run_clean_ups() {
    CLEAN_UPS.with(RefCell::take).into_iter().for_each(|clean_up| clean_up());
}
