//! Takes the runtime's events to the leak checker, the recorder and `tracing`.
//!
//! A subscriber never runs under a runtime lock, and its own counting makes no events.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::panic::Location;

use tracing::level_filters::LevelFilter;

use super::leaks::registry;
use super::muting::{is_muted, muted};
use super::trace;
use crate::object::events::{Event, Observation};
use crate::object::raw::{Kind, RawObject};
use crate::platform::panics::Panics;
use crate::platform::thread_exit::at_thread_exit;

thread_local! {
    static IS_DEFERRING: Cell<bool> = const { Cell::new(false) };
    static DEFERRED: ManuallyDrop<RefCell<Vec<Observation>>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
    static IS_EXITING: Cell<bool> = const { Cell::new(false) };
}

fn is_watched() -> bool {
    (trace::is_recording() || LevelFilter::current() == LevelFilter::TRACE) && !is_muted()
}

/// # Safety
/// The object is tagged, or its header is still allocated.
#[track_caller]
pub(crate) unsafe fn object(event: Event, object: RawObject) {
    // SAFETY: passed on from the caller (I2).
    let Kind::Heap(class) = (unsafe { object.kind() }) else { return };
    match event {
        // SAFETY: it has just been made, on this thread (I2, I3).
        Event::Allocate => unsafe { registry::add(object, Some(Location::caller())) },
        Event::Free => registry::remove(object),
        _ => {}
    }
    if is_watched() {
        // SAFETY: passed on from the caller (I2).
        let name = unsafe { object.class_name() };
        send(Observation {
            event,
            object: Some((name, object.address().get())),
            trace: class.trace,
        });
    }
}

/// # Safety
/// The object's header is still allocated.
pub(crate) unsafe fn weak_zeroed(zeroed: RawObject, weak_references: usize) {
    if is_watched() && weak_references > usize::from(registry::holds_weak_reference(zeroed)) {
        // SAFETY: passed on from the caller (I2).
        unsafe { object(Event::ZeroWeak, zeroed) }
    }
}

pub(crate) fn pool(event: Event) {
    if is_watched() {
        send(Observation { event, object: None, trace: crate::__trace_as!("pool") });
    }
}

/// Holds back the events of `work`, which takes a lock or borrows a field, until it has finished.
pub(crate) fn deferred<R>(work: impl FnOnce() -> R) -> R {
    let was_deferring = IS_DEFERRING.replace(true);
    let result = work();
    IS_DEFERRING.set(was_deferring);
    if !was_deferring {
        DEFERRED.with(|deferred| deferred.take()).into_iter().for_each(send);
    }
    result
}

fn send(observation: Observation) {
    if IS_DEFERRING.get() {
        return DEFERRED.with(|deferred| deferred.borrow_mut().push(observation));
    }
    trace::note(&observation);
    if !IS_EXITING.get() {
        // A subscriber's panic must not cut a retain or a teardown short; its hook has reported it.
        Panics::default().catch(|| {
            if muted(|| (observation.trace)(&observation)) {
                // Registered after the subscriber's thread-locals, so this goes before they do.
                let _ = at_thread_exit!(|| IS_EXITING.set(true));
            }
        });
    }
}

impl Observation {
    /// The event's name, and its object's class and address.
    #[must_use]
    pub fn fields(&self) -> (&'static str, Option<&'static str>, Option<usize>) {
        (
            self.event.name(),
            self.object.map(|(class, _)| class),
            self.object.map(|(_, address)| address),
        )
    }
}
