//! The platform under `--cfg arc_loom`, on which loom runs the shipped code in every interleaving.
//!
//! The files beside this one stand in for the modules of `platform`. Between them they fail a run
//! on a use after free, a double free, a leak, a late free, a data race, or a breach of I4.
//!
//! Loom runs the threads of a model on one system thread, so the bookkeeping here is in ordinary
//! cells. Loom cannot see it, and it orders nothing.

pub(super) mod global;

use std::cell::Cell;

use super::os::{Barrier, barrier};
use super::{slabs, thread};

pub(super) const MAX_THREADS: usize = 4;

thread_local! {
    static THREADS_STARTED: Cell<usize> = const { Cell::new(0) };
    pub(super) static ARE_READS_ORDERED: Cell<bool> = const { Cell::new(false) };
    static THREADS_AT_WORK: Cell<usize> = const { Cell::new(0) };
}

loom::thread_local!(pub(super) static THREAD_INDEX: Cell<usize> = Cell::new(0));

/// Runs the scenario in every interleaving with up to so many preemptions, on a system whose
/// barrier gives this answer. The scenario's own thread never exits.
pub(crate) fn explore(answer: Barrier, preemptions: usize, scenario: fn()) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(preemptions);
    builder.max_branches = 5000;
    builder.check(move || {
        THREADS_STARTED.set(1);
        THREADS_AT_WORK.set(1);
        ARE_READS_ORDERED.set(false);
        barrier::reset(answer);
        slabs::reset();
        global::reset();
        scenario();
        finish_work();
    });
}

/// Has loom try every order of the reads too, of the words that are made from now on.
///
/// Loom remembers only the last use of a word. So it misses a race between a read and another
/// thread's write, if that thread reads the word first. This finds those, in many more runs.
pub(crate) fn order_reads() {
    ARE_READS_ORDERED.set(true);
}

/// Starts a thread. It need not be joined.
pub(crate) fn spawn<R: 'static>(work: impl FnOnce() -> R + 'static) -> loom::thread::JoinHandle<R> {
    let index = THREADS_STARTED.replace(THREADS_STARTED.get() + 1);
    THREADS_AT_WORK.set(THREADS_AT_WORK.get() + 1);
    loom::thread::spawn(move || {
        THREAD_INDEX.with(|own| own.set(index));
        let result = work();
        finish_work();
        thread::table::run_clean_ups();
        result
    })
}

/// Every handle has gone once the last thread's work returns, so all memory must have gone too.
fn finish_work() {
    if THREADS_AT_WORK.replace(THREADS_AT_WORK.get() - 1) == 1 {
        assert_eq!(slabs::live_blocks(), 0, "a leak, or a late free");
    }
}
