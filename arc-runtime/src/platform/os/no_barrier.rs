//! A system with no process-wide barrier that we can test, or with words too narrow for a domain.
//! Nothing is ever biased or hot there.

use super::{Barrier, ThreadId};

pub(crate) const MAY_EXIST: bool = false;

pub(crate) fn is_available() -> bool {
    false
}

pub(crate) fn this_thread() -> ThreadId {
    ThreadId(0)
}

pub(crate) fn issue(_threads: &[ThreadId]) -> Barrier {
    Barrier::Refused
}
