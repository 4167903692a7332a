//! What the runtime does, step by step: as a recorded list, and as [`tracing`] events.
//!
//! Needs the feature `diagnostics`.
//!
//! Events go to `tracing` at the `TRACE` level, with the fields `event`, `class` and `address`. The
//! target is `arc::class::<Name>` or `arc::pool`, so `RUST_LOG=arc::class::Person=trace` picks a
//! class.
//!
//! ```
//! use arc_runtime::{prelude::*, trace};
//!
//! #[ownership]
//! struct Dog;
//!
//! let ((), events) = trace::record(|| drop(new!(Dog {})));
//! let lines: Vec<_> = events.iter().map(ToString::to_string).collect();
//! assert_eq!(lines, ["allocate Dog#1", "release Dog#1", "dealloc Dog#1", "free Dog#1"]);
//! ```

use std::cell::RefCell;
use std::fmt;
use std::mem::ManuallyDrop;

use rustc_hash::FxHashMap;

pub use crate::object::events::Kind;
use crate::platform::report::escaped;
use crate::watch::Observation;

impl Kind {
    /// The word for it in a trace.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::Allocate => "allocate",
            Self::Retain => "retain",
            Self::Release => "release",
            Self::Autorelease => "autorelease",
            Self::Handoff => "handoff",
            Self::ZeroWeak => "zero-weak",
            Self::Dealloc => "dealloc",
            Self::Free => "free",
            Self::Push => "push",
            Self::Pop => "pop",
        }
    }
}

/// One recorded step. It displays as `retain Person#1`.
///
/// ```
/// use arc_runtime::{prelude::*, trace};
///
/// let ((), events) = trace::record(|| autoreleasepool!({}));
/// assert_eq!((events[0].kind, events[0].class), (trace::Kind::Push, None));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: Kind,
    /// The object's class; `None` for a push or a pop.
    pub class: Option<&'static str>,
    /// Objects are numbered from 1 as the recording first meets them.
    pub object: Option<usize>,
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.kind.name())?;
        match self.class.zip(self.object) {
            Some((class, number)) => write!(f, " {}#{number}", escaped(class)),
            None => Ok(()),
        }
    }
}

#[derive(Default)]
struct Recording {
    events: Vec<Event>,
    numbers: FxHashMap<usize, usize>,
    objects: usize,
}

thread_local! {
    /// Innermost last. It has no destructor, so that a recording works while the thread exits.
    static RECORDINGS: ManuallyDrop<RefCell<Vec<Recording>>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// Runs `work`, and returns its result with the events of this thread meanwhile.
pub fn record<T>(work: impl FnOnce() -> T) -> (T, Vec<Event>) {
    RECORDINGS.with(|recordings| recordings.borrow_mut().push(Recording::default()));
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    let recording = RECORDINGS.with(|recordings| {
        let mut recordings = recordings.borrow_mut();
        let innermost = recordings.pop();
        recordings.shrink_to_fit();
        innermost
    });
    (
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        recording.unwrap_or_default().events,
    )
}

pub(super) fn is_recording() -> bool {
    RECORDINGS.with(|recordings| !recordings.borrow().is_empty())
}

pub(super) fn note(observation: &Observation) {
    RECORDINGS.with(|recordings| {
        for Recording { events, numbers, objects } in recordings.borrow_mut().iter_mut() {
            let object = observation.object.map(|(_, address)| {
                // An address may be used again, by an object that another thread freed.
                if observation.kind == Kind::Allocate {
                    numbers.remove(&address);
                }
                *numbers.entry(address).or_insert_with(|| {
                    *objects += 1;
                    *objects
                })
            });
            events.push(Event {
                kind: observation.kind,
                class: observation.object.map(|(class, _)| class),
                object,
            });
        }
    });
}
