//! The system's event queue, of which each process has its own.
//!
//! A fork copies the queue's descriptor but not the queue, so whatever a child did to it would
//! happen to the parent's loop. Only the process that made a poller uses or drops it.

use std::io;
use std::sync::OnceLock;

use polling::Poller;

pub(super) struct EventQueue {
    /// `None` only while this is dropped.
    poller: Option<Poller>,
    process: u32,
    /// What a forked child made instead. A lock could be held at the fork, and this cannot.
    replacement: OnceLock<Box<Self>>,
}

impl EventQueue {
    pub(super) fn new() -> io::Result<Self> {
        let poller = Some(Poller::new()?);
        Ok(Self { poller, process: std::process::id(), replacement: OnceLock::new() })
    }

    fn newest(&self) -> &Self {
        self.replacement.get().map_or(self, |replacement| replacement.newest())
    }

    /// `None` in a forked child, until [`Self::replace`].
    pub(super) fn own(&self) -> Option<&Poller> {
        let newest = self.newest();
        newest.poller.as_ref().filter(|_| newest.process == std::process::id())
    }

    /// Gives this process a poller that watches nothing yet.
    pub(super) fn replace(&self) -> io::Result<()> {
        let replacement = Box::new(Self::new()?);
        self.newest().replacement.get_or_init(|| replacement);
        Ok(())
    }
}

impl Drop for EventQueue {
    fn drop(&mut self) {
        if self.process != std::process::id() {
            // Its destructor takes the waker and the timer out of the parent's queue.
            std::mem::forget(self.poller.take());
        }
    }
}
