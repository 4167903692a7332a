//! A descriptor's place in the poller. This is all of the run loop's unsafe code.
//!
//! A forked child that has no poller yet only notes each change, for when it has one.

use std::any::Any;
use std::io;
#[cfg(not(windows))]
use std::os::fd::BorrowedFd as Descriptor;
#[cfg(windows)]
use std::os::windows::io::BorrowedSocket as Descriptor;
use std::rc::Rc;
use std::sync::Arc;

use polling::{AsSource, Event, PollMode};

use super::event_queue::EventQueue;

/// Keeps an I/O object open for as long as the poller knows its descriptor.
pub(super) struct Registration {
    queue: Arc<EventQueue>,
    descriptor: Descriptor<'static>,
    interest: Event,
    is_armed: bool,
    _owner: Rc<dyn Any>,
}

impl Registration {
    pub(super) fn new<T: AsSource + 'static>(
        queue: Arc<EventQueue>,
        io: Rc<T>,
        interest: Event,
    ) -> Self {
        // SAFETY: `_owner` keeps the object shared, in place and alive until after `drop` (I12), so
        // the borrow lasts as long as this value, which it never leaves. Asking only once means
        // that an object cannot name one descriptor to add and another to delete.
        let descriptor =
            unsafe { std::mem::transmute::<Descriptor<'_>, Descriptor<'static>>(T::source(&io)) };
        Self { queue, descriptor, interest, is_armed: false, _owner: io }
    }

    pub(super) fn interest(&self) -> Event {
        self.interest
    }

    pub(super) fn arm(&mut self) -> io::Result<()> {
        if !self.is_armed
            && let Some(poller) = self.queue.own()
        {
            // SAFETY: `drop` deletes the descriptor from the poller before `_owner` can close it
            // (I12).
            unsafe { poller.add_with_mode(&self.descriptor, self.interest, PollMode::Level) }
                .map_err(cannot_watch)?;
        }
        self.is_armed = true;
        Ok(())
    }

    /// Tells a new poller what the last one knew.
    pub(super) fn rearm(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.is_armed) { self.arm() } else { Ok(()) }
    }

    pub(super) fn disarm(&mut self) {
        if std::mem::take(&mut self.is_armed)
            && let Some(poller) = self.queue.own()
        {
            // It fails only if the poller has forgotten the descriptor already.
            let _ = poller.delete(self.descriptor);
        }
    }

    pub(super) fn change(&mut self, interest: Event) -> io::Result<()> {
        if self.is_armed
            && interest != self.interest
            && let Some(poller) = self.queue.own()
        {
            poller.modify_with_mode(self.descriptor, interest, PollMode::Level)?;
        }
        self.interest = interest;
        Ok(())
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.disarm();
    }
}

#[cold]
#[expect(clippy::needless_pass_by_value, reason = "it is an argument of `map_err`")]
fn cannot_watch(error: io::Error) -> io::Error {
    let hint = match error.kind() {
        io::ErrorKind::PermissionDenied => ", as it is not a socket, a pipe or the like",
        io::ErrorKind::AlreadyExists => ", as it is watching it already",
        _ => "",
    };
    io::Error::new(error.kind(), format!("the run loop cannot watch this object{hint}: {error}"))
}
