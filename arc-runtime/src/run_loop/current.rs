//! The thread's own loop.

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
    if let Some(state) = existing() {
        // It stays current meanwhile, so what a destructor adds to it is dropped too.
        state.close();
        CURRENT.with(|current| current.take());
    }
}
