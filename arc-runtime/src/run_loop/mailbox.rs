//! The part of a loop that other threads reach.
//!
//! A sender changes `has_mail` or `handles` and then reads `is_asleep`. The loop sets `is_asleep`
//! and then reads the other two. All of that is sequentially consistent, so one of them sees the
//! other, and a loop that is awake costs a sender no system call.

use std::collections::VecDeque;
use std::fmt;
use std::mem::DropGuard;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::event_queue::EventQueue;
use super::limits::smaller_capacity;
use crate::platform::report;

/// Queues work on a loop from any thread. While one is alive,
/// [`RunLoop::run`](super::RunLoop::run) has something to wait for.
///
/// ```
/// use arc_runtime::run_loop::RunLoop;
///
/// let handle = RunLoop::current().handle();
/// let home = std::thread::current().id();
/// let worker = std::thread::spawn(move || {
///     handle.post(move || assert_eq!(std::thread::current().id(), home))
/// });
/// // Returns once the worker has dropped its handle and the job has run.
/// RunLoop::current().run();
/// assert!(worker.join().unwrap().is_ok());
/// ```
pub struct Handle(Arc<Mailbox>);

impl Handle {
    /// Queues `job` to run on the loop's thread, and wakes the loop. The queue has no limit.
    ///
    /// If that thread ends with jobs still queued, they are dropped there, and a line on standard
    /// error counts them.
    ///
    /// # Errors
    /// Gives `job` back if the loop's thread has ended.
    pub fn post<F: FnOnce() + Send + 'static>(&self, job: F) -> Result<(), PostError<F>> {
        let job = Box::new(job);
        let mut inbox = self.0.inbox();
        if inbox.is_closed {
            return Err(PostError(*job));
        }
        inbox.jobs.push(job);
        self.0.has_mail.store(true, SeqCst);
        drop(inbox);
        self.0.wake();
        Ok(())
    }
}

impl Clone for Handle {
    fn clone(&self) -> Self {
        self.0.handle()
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if self.0.handles.fetch_sub(1, SeqCst) == 1 {
            self.0.wake();
        }
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Handle").finish_non_exhaustive()
    }
}

/// A job that was not queued, because the loop's thread has ended.
///
/// ```
/// use arc_runtime::run_loop::{PostError, RunLoop};
///
/// let handle = std::thread::spawn(|| RunLoop::current().handle()).join().unwrap();
/// let PostError(job) = handle.post(|| println!("run here instead")).unwrap_err();
/// job();
/// ```
pub struct PostError<F>(pub F);

impl<F> fmt::Debug for PostError<F> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("PostError").finish_non_exhaustive()
    }
}

impl<F> fmt::Display for PostError<F> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("cannot post to a run loop whose thread has ended")
    }
}

impl<F> std::error::Error for PostError<F> {}

#[derive(Default)]
struct Inbox {
    jobs: Vec<Box<dyn FnOnce() + Send>>,
    is_closed: bool,
}

#[derive(Default)]
pub(super) struct Mailbox {
    inbox: Mutex<Inbox>,
    has_mail: AtomicBool,
    handles: AtomicUsize,
    is_asleep: AtomicBool,
    /// Weak, so that a handle does not keep the descriptors of a loop that has ended.
    events: Weak<EventQueue>,
}

impl Mailbox {
    pub(super) fn new(events: &Arc<EventQueue>) -> Self {
        Self { events: Arc::downgrade(events), ..Self::default() }
    }

    fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn handle(self: &Arc<Self>) -> Handle {
        self.handles.fetch_add(1, SeqCst);
        Handle(Arc::clone(self))
    }

    pub(super) fn has_handles(&self) -> bool {
        self.handles.load(SeqCst) != 0
    }

    pub(super) fn has_mail(&self) -> bool {
        self.has_mail.load(SeqCst)
    }

    pub(super) fn deliver(&self, queue: &mut VecDeque<Box<dyn FnOnce()>>) {
        let mut inbox = self.inbox();
        queue.extend(inbox.jobs.drain(..).map(|job| job as Box<dyn FnOnce()>));
        if let Some(capacity) = smaller_capacity(0, inbox.jobs.capacity()) {
            inbox.jobs.shrink_to(capacity);
        }
        self.has_mail.store(false, Relaxed);
    }

    /// Mail that is already there can still be delivered.
    pub(super) fn close(&self) {
        self.inbox().is_closed = true;
    }

    /// Asks senders to wake the poller, until the result is dropped.
    pub(super) fn announce_sleep(&self) -> impl Drop {
        self.is_asleep.store(true, SeqCst);
        DropGuard::new(&self.is_asleep, |is_asleep| is_asleep.store(false, Relaxed))
    }

    fn wake(&self) {
        if self.is_asleep.load(SeqCst)
            && let Some(events) = self.events.upgrade()
            && let Some(poller) = events.own()
            && let Err(error) = poller.notify()
        {
            report::log(format_args!("cannot wake a run loop: {error}"));
        }
    }
}
