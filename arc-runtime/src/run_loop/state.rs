//! What a loop owns, from its making to its end.

use std::cell::Cell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use polling::Poller;

use super::jobs::Jobs;
use super::observers::Observers;
use super::run_pool;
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
        let poller = Arc::new(Poller::new()?);
        let observers = Rc::default();
        run_pool::install(&observers);
        Ok(Self {
            jobs: Jobs::new(&poller),
            timers: Rc::new(Timers::new()),
            sources: Rc::new(Sources::new(poller)),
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
