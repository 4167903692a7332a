//! A run, and each turn of it: the order of the steps, and when the run ends.
//!
//! Observers see `Exit`, and the pool drains, even after a callback has panicked.

use std::time::Duration;

use super::activity::Activity;
use super::run_pool::RunPool;
use super::state::State;
use crate::platform::panics::Panics;

/// Why a run returned. If several hold, it is the first of them listed here.
///
/// ```
/// use std::time::Duration;
///
/// use arc_runtime::run_loop::{Outcome, RunLoop};
///
/// let run_loop = RunLoop::current();
/// let never = run_loop.after(Duration::MAX, || {});
/// assert_eq!(run_loop.run_for(Duration::from_millis(1)), Outcome::TimedOut);
/// run_loop.post(|| RunLoop::current().stop());
/// assert_eq!(run_loop.run(), Outcome::Stopped);
/// never.cancel();
/// assert_eq!(run_loop.run(), Outcome::Finished);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The limit of [`run_for`](super::RunLoop::run_for) passed.
    TimedOut,
    /// [`stop`](super::RunLoop::stop) was called.
    Stopped,
    /// Nothing is left to wait for.
    Finished,
}

impl State {
    /// `limit` is a time on the timers' clock.
    pub(super) fn run(&self, limit: Option<Duration>) -> Outcome {
        // The drain at `Exit` runs dealloc hooks, which may give a finished loop more to do.
        while self.has_work() {
            let outcome = self.enter(limit);
            if outcome != Outcome::Finished {
                return outcome;
            }
        }
        Outcome::Finished
    }

    /// Everything from `Entry` to `Exit`, which observers see even after a panic.
    fn enter(&self, limit: Option<Duration>) -> Outcome {
        let is_outer_run_stopped = self.is_stopped.replace(false);
        let pool = RunPool::default();
        let mut panics = Panics::default();
        let mut outcome = Outcome::Stopped;
        panics.catch(|| {
            self.observers.notify(Activity::Entry, &pool);
            outcome = loop {
                self.turn(limit, &pool);
                if let Some(outcome) = self.exit_test(limit) {
                    break outcome;
                }
            };
        });
        panics.catch(|| self.observers.notify(Activity::Exit, &pool));
        // The pool is still open if an earlier observer of `Exit` panicked.
        panics.catch(|| drop(pool));
        if self.is_stopped.replace(is_outer_run_stopped) && outcome == Outcome::Finished {
            outcome = Outcome::Stopped;
        }
        panics.resume();
        outcome
    }

    fn turn(&self, limit: Option<Duration>, pool: &RunPool) {
        self.observers.notify(Activity::BeforeTimers, pool);
        self.observers.notify(Activity::BeforeSources, pool);
        self.jobs.run_batch();
        self.observers.notify(Activity::BeforeWaiting, pool);
        self.wait(limit);
        self.observers.notify(Activity::AfterWaiting, pool);
        self.timers.fire_due();
        self.sources.call_ready();
        self.jobs.run_batch();
    }

    /// No user code runs between this look at the loop's work and the sleep.
    fn wait(&self, limit: Option<Duration>) {
        let deadline = self.timers.next_deadline().into_iter().chain(limit).min();
        let is_due = deadline.is_some_and(|deadline| self.timers.has_seen(deadline));
        let may_sleep = || self.has_work() && !self.jobs.has_queued();
        if !is_due && !self.is_stopped.get() && may_sleep() {
            let poller = self.sources.prepare_to_wait();
            let _asleep = self.jobs.mailbox.announce_sleep();
            // Another thread may have acted just before the announcement, and woken nobody.
            if may_sleep() {
                let wake_time = deadline.map(|deadline| self.timers.wake_time(deadline));
                return self.sources.wait(poller, wake_time);
            }
        }
        if self.sources.has_waiting() {
            self.sources
                .wait(self.sources.prepare_to_wait(), Some(self.timers.wake_time(Duration::ZERO)));
        }
    }

    fn exit_test(&self, limit: Option<Duration>) -> Option<Outcome> {
        if limit.is_some_and(|limit| self.timers.now() >= limit) {
            Some(Outcome::TimedOut)
        } else if self.is_stopped.get() {
            Some(Outcome::Stopped)
        } else if self.has_work() {
            None
        } else {
            Some(Outcome::Finished)
        }
    }
}
