//! Sockets and pipes, and the wait for them.
//!
//! Readiness is level-triggered: an event that is dropped here is reported again by the next wait.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io;
use std::num::NonZeroUsize;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Instant;

use polling::{AsSource, Event, Events, Poller};
use rustc_hash::FxHashMap;

use super::event_queue::EventQueue;
use super::limits::{BATCH, smaller_capacity};
use super::registration::Registration;
use crate::platform::panics::Panics;

/// What a [`Source`] waits for.
///
/// ```
/// use arc_runtime::run_loop::{Interest, RunLoop};
///
/// let socket = std::net::UdpSocket::bind("127.0.0.1:0")?;
/// RunLoop::current().watch(socket, Interest::Write, |_, _, source| source.remove())?;
/// RunLoop::current().run();
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interest {
    /// Data, a connection to accept, or the end of the stream.
    Read,
    /// Room to write.
    Write,
    /// Either.
    ReadWrite,
}

impl Interest {
    fn event(self, key: usize) -> Event {
        Event::new(key, self != Self::Write, self != Self::Read)
    }
}

/// Which of its interests a [`Source`] is ready for. An error or a hang-up counts as ready, and the
/// next read or write reports it.
///
/// ```
/// use arc_runtime::run_loop::{Interest, RunLoop};
///
/// let socket = std::net::UdpSocket::bind("127.0.0.1:0")?;
/// RunLoop::current().watch(socket, Interest::ReadWrite, |_, ready, source| {
///     assert!(ready.is_writable && !ready.is_readable);
///     source.remove();
/// })?;
/// RunLoop::current().run();
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Ready {
    /// A read should not block.
    pub is_readable: bool,
    /// A write should not block.
    pub is_writable: bool,
}

/// A source from [`RunLoop::watch`](super::RunLoop::watch). Dropping this leaves it there.
///
/// ```
/// use std::net::UdpSocket;
///
/// use arc_runtime::run_loop::{Interest, RunLoop};
///
/// let socket = UdpSocket::bind("127.0.0.1:0")?;
/// socket.set_nonblocking(true)?;
/// socket.send_to(b"ping", socket.local_addr()?)?;
/// let source = RunLoop::current().watch(socket, Interest::Read, |socket, _, source| {
///     if let Ok(length) = socket.recv(&mut [0; 16]) {
///         assert_eq!(length, 4);
///         source.remove();
///     }
/// })?;
/// RunLoop::current().run();
/// assert!(!source.is_active());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    sources: Weak<Sources>,
    key: usize,
}

impl Source {
    /// Changes what it waits for.
    ///
    /// # Errors
    /// [`NotFound`](io::ErrorKind::NotFound) if it has been removed, or the system's error.
    pub fn set_interest(&self, interest: Interest) -> io::Result<()> {
        let removed = || io::Error::new(io::ErrorKind::NotFound, "the source has been removed");
        let sources = self.sources.upgrade().ok_or_else(removed)?;
        let mut entries = sources.entries.borrow_mut();
        let entry = entries.get_mut(&self.key).ok_or_else(removed)?;
        entry.registration.change(interest.event(self.key))
    }

    /// Stops watching, and drops the closure and the I/O object: at once, or on return if the
    /// closure is running. A second call does nothing.
    pub fn remove(&self) {
        if let Some(sources) = self.sources.upgrade() {
            drop(sources.take(self.key));
        }
    }

    /// Is it still in its loop?
    #[must_use]
    pub fn is_active(&self) -> bool {
        let sources = self.sources.upgrade();
        sources.is_some_and(|sources| sources.entries.borrow().contains_key(&self.key))
    }
}

type Callback = Box<dyn FnMut(Ready)>;

struct Entry {
    registration: Registration,
    /// `None` while it runs.
    callback: Option<Callback>,
}

pub(super) struct Sources {
    queue: Arc<EventQueue>,
    /// Keys are never reused, so an event cannot reach a later source.
    entries: RefCell<FxHashMap<usize, Entry>>,
    next_key: Cell<usize>,
    /// How many entries are not running.
    waiting: Cell<usize>,
    events: RefCell<Events>,
    /// What is left of the latest wait, whichever run made it.
    ready: RefCell<VecDeque<Event>>,
}

impl Sources {
    pub(super) fn new(queue: Arc<EventQueue>) -> Self {
        let capacity = const { NonZeroUsize::new(BATCH).unwrap() };
        Self {
            queue,
            entries: RefCell::default(),
            next_key: Cell::new(0),
            waiting: Cell::new(0),
            events: RefCell::new(Events::with_capacity(capacity)),
            ready: RefCell::default(),
        }
    }

    /// Is this a forked child's copy, which the child has not waited on or added to?
    pub(super) fn is_inherited(&self) -> bool {
        self.queue.own().is_none()
    }

    /// This process's poller. A forked child makes one here, and watches its sources with it.
    fn poller(&self) -> io::Result<&Poller> {
        if let Some(poller) = self.queue.own() {
            return Ok(poller);
        }
        self.queue.replace()?;
        let mut entries = self.entries.borrow_mut();
        // One descriptor that the child has closed must not cost it the others.
        let errors = entries.values_mut().filter_map(|entry| entry.registration.rearm().err());
        errors.last().map_or_else(|| self.poller(), Err)
    }

    pub(super) fn has_waiting(&self) -> bool {
        self.waiting.get() != 0
    }

    pub(super) fn add<T: AsSource + 'static>(
        self: &Rc<Self>,
        io: T,
        interest: Interest,
        mut callback: impl FnMut(&T, Ready, &Source) + 'static,
    ) -> io::Result<Source> {
        self.poller()?;
        let key = self.next_key.replace(self.next_key.get() + 1);
        let io = Rc::new(io);
        let mut registration =
            Registration::new(Arc::clone(&self.queue), Rc::clone(&io), interest.event(key));
        registration.arm()?;
        let source = Source { sources: Rc::downgrade(self), key };
        let itself = source.clone();
        let callback: Callback = Box::new(move |ready| callback(&io, ready, &itself));
        self.entries.borrow_mut().insert(key, Entry { registration, callback: Some(callback) });
        self.waiting.update(|count| count + 1);
        Ok(source)
    }

    fn take(&self, key: usize) -> Option<Entry> {
        let mut entries = self.entries.borrow_mut();
        let entry = entries.remove(&key)?;
        if let Some(capacity) = smaller_capacity(entries.len(), entries.capacity()) {
            entries.shrink_to(capacity);
        }
        self.waiting.update(|count| count - usize::from(entry.callback.is_some()));
        Some(entry)
    }

    pub(super) fn take_all(&self) -> impl Iterator<Item = impl Sized> {
        self.waiting.set(0);
        self.entries.take().into_values()
    }

    /// Gives the poller to [`wait`](Self::wait) on. Other threads can wake it from now on.
    pub(super) fn prepare_to_wait(&self) -> &Poller {
        self.poller().unwrap_or_else(|error| cannot_wait(&error))
    }

    /// Sleeps until a source is ready, the poller is woken, or `deadline` comes.
    pub(super) fn wait(&self, poller: &Poller, deadline: Option<Instant>) {
        let (mut events, mut ready) = (self.events.borrow_mut(), self.ready.borrow_mut());
        events.clear();
        ready.clear();
        let result = match deadline {
            Some(deadline) => poller.wait_deadline(&mut events, deadline),
            None => poller.wait(&mut events, None),
        };
        if let Err(error) = result {
            cannot_wait(&error);
        }
        ready.extend(events.iter());
    }

    pub(super) fn call_ready(&self) {
        loop {
            let Some(event) = self.ready.borrow_mut().pop_front() else { return };
            if let Some((mut callback, ready)) = self.check_out(event) {
                let mut panics = Panics::default();
                panics.catch(|| callback(ready));
                panics.catch(|| self.check_in(event.key, callback));
                panics.resume();
            }
        }
    }

    /// Takes the callback that an event is for, unless it is gone, running or no longer interested.
    fn check_out(&self, event: Event) -> Option<(Callback, Ready)> {
        let mut entries = self.entries.borrow_mut();
        let Entry { registration, callback } = entries.get_mut(&event.key)?;
        if callback.is_none() {
            // This run is nested inside the callback, and would be woken by it for ever.
            registration.disarm();
        }
        let ready = Ready {
            is_readable: event.readable && registration.interest().readable,
            is_writable: event.writable && registration.interest().writable,
        };
        let callback = callback.take_if(|_| ready.is_readable || ready.is_writable)?;
        self.waiting.update(|count| count - 1);
        Some((callback, ready))
    }

    fn check_in(&self, key: usize, callback: Callback) {
        let mut entries = self.entries.borrow_mut();
        let Some(entry) = entries.get_mut(&key) else {
            drop(entries);
            return drop(callback);
        };
        entry.callback = Some(callback);
        self.waiting.update(|count| count + 1);
        if let Err(error) = entry.registration.arm() {
            drop(entries);
            drop(self.take(key));
            panic!("a source was removed after a nested run: {error}");
        }
    }
}

#[cold]
fn cannot_wait(error: &io::Error) -> ! {
    panic!("the run loop cannot wait for events: {error}")
}
