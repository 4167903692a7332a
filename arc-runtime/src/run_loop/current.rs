//! The thread's own loop, which is made on first use and closed when the thread ends.

use std::cell::RefCell;
use std::io;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::state::State;
use crate::platform::late_exit::at_thread_exit_again;

thread_local! {
    /// It has no destructor, so that it stays usable while the thread exits. `end` empties it.
    static CURRENT: ManuallyDrop<RefCell<Option<Rc<State>>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
}

fn existing() -> Option<Rc<State>> {
    CURRENT.with(|current| current.borrow().clone())
}

pub(super) fn get() -> io::Result<Rc<State>> {
    existing().map_or_else(make, Ok)
}

#[cold]
fn make() -> io::Result<Rc<State>> {
    let state = Rc::new(State::new()?);
    // A hook fires once, and a later thread-local destructor may ask for a loop again. When the
    // hooks have run out, the loop is the caller's alone and ends with its last `RunLoop`.
    if at_thread_exit_again!(end) {
        CURRENT.with(|current| current.replace(Some(Rc::clone(&state))));
    }
    Ok(state)
}

fn end() {
    // A forked child leaves a loop that it never used alone: the closures are the parent's to drop,
    // and a thread that the child lacks may hold the mailbox's lock.
    if let Some(state) = existing().filter(|state| !state.sources.is_inherited()) {
        // It stays current meanwhile, so what a destructor adds to it is dropped too.
        state.close();
        CURRENT.with(|current| current.take());
    }
}
