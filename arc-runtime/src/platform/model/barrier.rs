//! The asymmetric fence.
//!
//! Each thread has a word that its own light fences update, and a barrier updates them all. That
//! orders a light fence with every barrier. Two `SeqCst` fences would also order it with other
//! light fences, which the real one does not, and so would hide faults.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use loom::sync::atomic::{AtomicUsize, Ordering::AcqRel};

use crate::platform::model::{MAX_THREADS, THREAD_INDEX};
use crate::platform::os::{Barrier, ThreadId};

pub(crate) const MAY_EXIST: bool = true;

thread_local! {
    static ANSWER: Cell<Barrier> = const { Cell::new(Barrier::Refused) };
    static MEETING_POINTS: RefCell<Rc<[AtomicUsize]>> = RefCell::default();
}

pub(in crate::platform) fn reset(answer: Barrier) {
    ANSWER.set(answer);
    MEETING_POINTS.set((0..MAX_THREADS).map(AtomicUsize::new).collect());
}

fn meet(thread: usize) {
    MEETING_POINTS.with_borrow(Rc::clone)[thread].fetch_add(1, AcqRel);
}

pub(in crate::platform) fn light_half() {
    meet(THREAD_INDEX.with(Cell::get));
}

pub(crate) fn is_available() -> bool {
    ANSWER.get() != Barrier::Refused
}

pub(crate) fn this_thread() -> ThreadId {
    ThreadId(0)
}

pub(crate) fn issue(_threads: &[ThreadId]) -> Barrier {
    let own = THREAD_INDEX.with(Cell::get);
    (0..MAX_THREADS).filter(|&thread| thread != own).for_each(meet);
    ANSWER.get()
}
