//! An event loop for each thread, whose callbacks run in a pool that drains once a turn.
//!
//! Needs the feature `run-loop`.
//!
//! Start with [`RunLoop`]. No `RefCell` or lock of the loop is held while a closure runs or is
//! dropped, so any closure may use the whole loop.

mod activity;
mod current;
mod event_queue;
mod jobs;
mod limits;
mod mailbox;
mod observers;
mod registration;
mod run_pool;
mod sources;
mod state;
mod timers;
mod turn;

use std::rc::Rc;
use std::time::Duration;
use std::{fmt, io};

use polling::AsSource;

pub use self::activity::Activity;
pub use self::mailbox::{Handle, PostError};
pub use self::observers::Observer;
pub use self::run_pool::{POOL_DRAIN_ORDER, POOL_PUSH_ORDER};
pub use self::sources::{Interest, Ready, Source};
use self::state::State;
pub use self::timers::Timer;
pub use self::turn::Outcome;

/// A thread's event loop. Clones are the same loop, and stay on its thread.
///
/// Any callback may add or cancel work, stop the loop, run it again nested, or panic.
///
/// ```
/// use std::time::Duration;
///
/// use arc_runtime::{debug, prelude::*, run_loop::RunLoop};
///
/// #[ownership]
/// fn greeting() -> Strong<Text> {
///     Text::new("returned at plus zero")
/// }
///
/// RunLoop::current().after(Duration::from_millis(1), || {
///     println!("{}", greeting());
///     assert_eq!(debug::pools().pending(), 1);
/// });
/// RunLoop::current().run();
/// assert_eq!(debug::pools().pending(), 0);
/// ```
#[doc(alias = "NSRunLoop", alias = "CFRunLoop")]
#[derive(Clone)]
pub struct RunLoop(Rc<State>);

impl RunLoop {
    /// This thread's loop, which is made on first use and ends with the thread.
    ///
    /// # Panics
    /// Where [`try_current`](Self::try_current) gives an error.
    #[must_use]
    #[track_caller]
    pub fn current() -> Self {
        match Self::try_current() {
            Ok(run_loop) => run_loop,
            Err(error) => panic!("cannot make this thread's run loop: {error}"),
        }
    }

    /// As [`current`](Self::current).
    ///
    /// # Errors
    /// If the thread has no loop yet and the system refuses an event queue, as it does when the
    /// process is out of descriptors.
    pub fn try_current() -> io::Result<Self> {
        current::get().map(Self)
    }

    /// Calls `callback` once, no sooner than `delay` from now.
    pub fn after(&self, delay: Duration, callback: impl FnOnce() + 'static) -> Timer {
        self.0.timers.add_once(delay, callback)
    }

    /// Calls `callback` at each multiple of `period` from now, until the timer is cancelled.
    ///
    /// A late call does not move the later ones, and missed calls are not made up. A period of zero
    /// means once a turn.
    pub fn every(&self, period: Duration, callback: impl FnMut(&Timer) + 'static) -> Timer {
        self.0.timers.add_repeating(period, callback)
    }

    /// Queues `job` behind those already queued. Other threads use a [`Handle`].
    pub fn post(&self, job: impl FnOnce() + 'static) {
        self.0.jobs.push(Box::new(job));
    }

    /// A way for other threads to queue work. The loop waits for as long as one is alive.
    #[must_use]
    pub fn handle(&self) -> Handle {
        self.0.jobs.mailbox.handle()
    }

    /// Takes a socket or a pipe, and calls `callback` on every turn that finds it ready.
    ///
    /// `AsSource` is any type with `AsFd`, or `AsSocket` on Windows. The loop owns `io` until
    /// the source is removed; to keep it longer, pass an `Rc` of it. Make it non-blocking, since
    /// the system may report a readiness that is gone by the time of the call.
    ///
    /// # Errors
    /// If the system cannot watch it, as with a regular file on Linux. `io` is dropped.
    pub fn watch<T: AsSource + 'static>(
        &self,
        io: T,
        interest: Interest,
        callback: impl FnMut(&T, Ready, &Source) + 'static,
    ) -> io::Result<Source> {
        self.0.sources.add(io, interest, callback)
    }

    /// Calls `callback` at each of `activities`. Observers fire in ascending `order`, and then in
    /// the order they were added. They do not keep the loop running.
    pub fn observe(
        &self,
        activities: &[Activity],
        order: i64,
        callback: impl FnMut(Activity, &Observer) + 'static,
    ) -> Observer {
        self.0.observers.add(activities, order, callback)
    }

    /// Runs until the loop is stopped, or has no timer, source, queued job or [`Handle`] left.
    ///
    /// # Panics
    /// A callback's panic comes out here, once the pool has drained. The loop keeps its other work
    /// and can run again. It also panics if the system's event queue fails.
    #[expect(clippy::must_use_candidate, reason = "few callers need to know why it returned")]
    pub fn run(&self) -> Outcome {
        self.0.run(None)
    }

    /// As [`run`](Self::run), but it also returns after the turn in which `limit` has passed. With
    /// a limit of zero it takes one turn and does not sleep.
    #[expect(clippy::must_use_candidate, reason = "few callers need to know why it returned")]
    pub fn run_for(&self, limit: Duration) -> Outcome {
        self.0.run(Some(self.0.timers.now().saturating_add(limit)))
    }

    /// Ends the innermost run when its turn is over. With no run under way it does nothing.
    pub fn stop(&self) {
        self.0.is_stopped.set(true);
    }
}

impl fmt::Debug for RunLoop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("RunLoop").field("has_work", &self.0.has_work()).finish_non_exhaustive()
    }
}
