//! The queue of closures that run once, in the order they were posted.
//!
//! Mail from other threads joins the queue before any later job of this thread does.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use super::event_queue::EventQueue;
use super::limits::{BATCH, smaller_capacity};
use super::mailbox::Mailbox;

type Job = Box<dyn FnOnce()>;

pub(super) struct Jobs {
    queue: RefCell<VecDeque<Job>>,
    pub(super) mailbox: Arc<Mailbox>,
}

impl Jobs {
    pub(super) fn new(events: &Arc<EventQueue>) -> Self {
        Self { queue: RefCell::default(), mailbox: Arc::new(Mailbox::new(events)) }
    }

    pub(super) fn push(&self, job: Job) {
        self.collect_mail();
        self.queue.borrow_mut().push_back(job);
    }

    #[inline]
    pub(super) fn has_queued(&self) -> bool {
        !self.queue.borrow().is_empty() || self.mailbox.has_mail()
    }

    #[inline]
    fn collect_mail(&self) {
        if self.mailbox.has_mail() {
            self.mailbox.deliver(&mut self.queue.borrow_mut());
        }
    }

    /// Jobs posted meanwhile wait for the next batch. Each leaves the queue only to run, so a panic
    /// or a nested run finds the rest in place.
    #[inline]
    pub(super) fn run_batch(&self) {
        self.collect_mail();
        let count = self.queue.borrow().len().min(BATCH);
        for _ in 0..count {
            let Some(job) = self.queue.borrow_mut().pop_front() else { return };
            job();
        }
        let mut queue = self.queue.borrow_mut();
        if let Some(capacity) = smaller_capacity(queue.len(), queue.capacity()) {
            queue.shrink_to(capacity);
        }
    }

    pub(super) fn take_all(&self) -> VecDeque<Job> {
        self.collect_mail();
        self.queue.take()
    }
}
