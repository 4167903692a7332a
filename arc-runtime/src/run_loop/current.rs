//! The thread's own loop, which is made on first use and closed when the thread ends.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use super::state::State;
use crate::platform::thread::{Finish, Layer, ThreadState, cached};
use crate::platform::thread_locals::with_thread_locals;

#[derive(Default)]
struct Current(RefCell<Option<Rc<State>>>);

cached!(Current);

impl ThreadState for Current {
    const LAYER: Layer = Layer::RunLoop;

    fn finish(&self, _round: u8) -> Finish {
        end();
        Finish::Done
    }
}

fn existing() -> Option<Rc<State>> {
    Current::current().0.borrow().clone()
}

pub(super) fn get() -> io::Result<Rc<State>> {
    existing().map_or_else(make, Ok)
}

#[cold]
fn make() -> io::Result<Rc<State>> {
    let state = Rc::new(State::new()?);
    Current::current().0.replace(Some(Rc::clone(&state)));
    // So that the closures' destructors can still use thread-locals.
    with_thread_locals!(end);
    Ok(state)
}

fn end() {
    let Some(state) = existing() else { return };
    if state.sources.is_inherited() {
        // A forked child leaves a loop that it never used alone: the closures are the parent's to
        // drop, and a thread that the child lacks may hold the mailbox's lock.
        std::mem::forget(state);
    } else {
        // It stays current meanwhile, so what a destructor adds to it is dropped too.
        state.close();
    }
    Current::current().0.take();
}
