//! Lets serde recurse through objects on any stack, and stops it at a cycle or at the limit.

use std::any::TypeId;
use std::cell::Cell;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::platform::stack;

/// One byte of input can ask for a level, and a level takes a kilobyte or more of stack.
const MOST_LEVELS: usize = if stack::CAN_GROW { 10_000 } else { 128 };

/// An object's address and the type that it is written as, since a base may be written by itself.
type Identity = (usize, TypeId);

/// The levels that are open on this thread.
#[derive(Clone, Copy)]
struct Path {
    levels: usize,
    /// The object at the last level that is a power of two. As in Brent's method, a walk round a
    /// cycle soon meets it again.
    landmark: Option<Identity>,
}

thread_local! {
    static PATH: Cell<Path> = const { Cell::new(Path { levels: 0, landmark: None }) };
}

pub(super) enum Refusal {
    Cycle,
    TooDeep,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cycle => f.write_str(
                "it is in a cycle of strong references; make one of them weak, or skip it",
            ),
            Self::TooDeep => write!(f, "objects are nested more than {MOST_LEVELS} deep"),
        }
    }
}

/// Runs one level: that of an object that is being written, or with `None` of one being read.
pub(super) fn nested<R>(object: Option<Identity>, level: impl FnOnce() -> R) -> Result<R, Refusal> {
    let outer = PATH.get();
    if object.is_some() && object == outer.landmark {
        return Err(Refusal::Cycle);
    }
    if outer.levels == MOST_LEVELS {
        return Err(Refusal::TooDeep);
    }
    let levels = outer.levels + 1;
    let landmark = if levels.is_power_of_two() { object } else { outer.landmark };
    PATH.set(Path { levels, landmark });

    let mut outcome = None;
    let run = || outcome = Some(catch_unwind(AssertUnwindSafe(level)));
    stack::level(run, |run| run(), stack::make_room);
    PATH.set(outer);
    Ok(outcome.expect("the level has run").unwrap_or_else(|panic| resume_unwind(panic)))
}
