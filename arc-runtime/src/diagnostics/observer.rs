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
use crate::object::count::access::Counted;
use crate::object::events::Kind;
use crate::object::header::Header;
use crate::object::reference::ObjectRef;
use crate::platform::panics::Panics;
use crate::platform::thread_locals::with_thread_locals;
use crate::watch::Observation;

pub(crate) const ARE_WATCHED: bool = true;

thread_local! {
    static IS_DEFERRING: Cell<bool> = const { Cell::new(false) };
    static DEFERRED: ManuallyDrop<RefCell<Vec<Observation>>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
    static IS_EXITING: Cell<bool> = const { Cell::new(false) };
}

fn is_watched() -> bool {
    (trace::is_recording() || LevelFilter::current() == LevelFilter::TRACE) && !is_muted()
}

#[track_caller]
pub(crate) fn allocated(new: Counted) {
    registry::add(ObjectRef::from_counted(new), Some(Location::caller()));
    object(Kind::Allocate, new.get());
}

pub(crate) fn object(kind: Kind, header: &Header) {
    if kind == Kind::Free {
        registry::remove(header.address());
    }
    if is_watched() {
        let class = header.class();
        let object = Some((class.name, header.address()));
        send(Observation { kind, object, trace: class.watcher.trace });
    }
}

pub(crate) fn weak_zeroed(zeroed: &Header, weak_references: usize) {
    if is_watched() && with_own_weak_references(zeroed, |own| weak_references > own) {
        object(Kind::ZeroWeak, zeroed);
    }
}

/// Tells `work`, which runs under a lock, how many weak references to the object are a leak check's.
pub(crate) fn with_own_weak_references<R>(object: &Header, work: impl FnOnce(usize) -> R) -> R {
    registry::with_weak_references(object.address(), work)
}

pub(crate) fn pool(kind: Kind) {
    if is_watched() {
        send(Observation { kind, object: None, trace: crate::__trace_as!("pool") });
    }
}

pub(crate) struct HeldBack {
    was_deferring: bool,
}

/// Holds events back until the result is dropped, while a lock is held or a field is borrowed.
pub(crate) fn hold_back() -> HeldBack {
    HeldBack { was_deferring: IS_DEFERRING.replace(true) }
}

impl Drop for HeldBack {
    fn drop(&mut self) {
        IS_DEFERRING.set(self.was_deferring);
        if !self.was_deferring {
            DEFERRED.with(|deferred| deferred.take()).into_iter().for_each(send);
        }
    }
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
                with_thread_locals!(|| IS_EXITING.set(true));
            }
        });
    }
}

impl Observation {
    /// The event's name, and its object's class and address.
    #[must_use]
    pub fn fields(&self) -> (&'static str, Option<&'static str>, Option<usize>) {
        (
            self.kind.name(),
            self.object.map(|(class, _)| class),
            self.object.map(|(_, address)| address),
        )
    }
}
