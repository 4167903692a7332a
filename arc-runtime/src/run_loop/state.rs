//! What a loop owns, from its making to its end.
//!
//! At the end every closure is dropped, each in a pool of its own, and none is run.

use std::cell::Cell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use super::activity::Activity::{BeforeWaiting, Entry, Exit};
use super::event_queue::EventQueue;
use super::jobs::Jobs;
use super::observers::Observers;
use super::run_pool::{POOL_DRAIN_ORDER, POOL_PUSH_ORDER, RunPool};
use super::sources::Sources;
use super::timers::Timers;
use crate::platform::panics::Panics;
use crate::platform::report;
use crate::pool::guard::Pool;

pub(super) struct State {
    pub(super) jobs: Jobs,
    pub(super) timers: Rc<Timers>,
    pub(super) sources: Rc<Sources>,
    pub(super) observers: Rc<Observers>,
    /// Whether the innermost run has been asked to stop.
    pub(super) is_stopped: Cell<bool>,
}

impl State {
    pub(super) fn new() -> io::Result<Self> {
        let queue = Arc::new(EventQueue::new()?);
        let observers = Rc::new(Observers::default());
        observers.add_built_in(&[Entry], POOL_PUSH_ORDER, RunPool::push);
        observers.add_built_in(&[BeforeWaiting, Exit], POOL_DRAIN_ORDER, RunPool::drain);
        Ok(Self {
            jobs: Jobs::new(&queue),
            timers: Rc::new(Timers::new()),
            sources: Rc::new(Sources::new(queue)),
            observers,
            is_stopped: Cell::new(false),
        })
    }

    /// Is there anything to wait for? A callback that is running does not count.
    pub(super) fn has_work(&self) -> bool {
        // Handles come before jobs: one that is found gone has posted all that it ever will.
        self.sources.has_waiting()
            || self.timers.next_deadline().is_some()
            || self.jobs.mailbox.has_handles()
            || self.jobs.has_queued()
    }

    /// Refuses further mail and drops every closure, which breaks any cycle through a `RunLoop`.
    pub(super) fn close(&self) {
        self.jobs.mailbox.close();
        // A panic in a thread-local's destructor would abort; the panic hook has reported it.
        let mut panics = Panics::default();
        let mut lost_jobs = 0;
        // What is dropped may add more.
        loop {
            let jobs = discard(self.jobs.take_all(), &mut panics);
            let others = discard(self.timers.take_all(), &mut panics)
                + discard(self.sources.take_all(), &mut panics)
                + discard(self.observers.take_all(), &mut panics);
            lost_jobs += jobs;
            if jobs + others == 0 {
                break;
            }
        }
        if lost_jobs != 0 {
            report::log(format_args!(
                "a run loop ended with its thread, and dropped {lost_jobs} posted job(s) unrun"
            ));
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.close();
    }
}

/// Drops each value in a pool of its own, and says how many there were.
fn discard<T>(values: impl IntoIterator<Item = T>, panics: &mut Panics) -> usize {
    let mut count = 0;
    for value in values {
        count += 1;
        panics.catch(|| {
            let _pool = Pool::push();
            drop(value);
        });
    }
    count
}
