//! Runs work on a stack segment from the heap. Each thread keeps one spare.

use std::cell::Cell;

use corosensei::stack::DefaultStack;

use crate::platform::report::fatal;
use crate::platform::thread::{Layer, ThreadState, cached};

pub(super) const ALLOWANCE: usize = 2 << 20;
/// What user code at the deepest level has left: as much as a new Rust thread starts with.
const FOR_USER_CODE: usize = 2 << 20;

/// Kept, since an object with many children may stand right at the end of an allowance.
#[derive(Default)]
struct Spare(Cell<Option<DefaultStack>>);

cached!(Spare);

impl ThreadState for Spare {
    const LAYER: Layer = Layer::Stack;
}

pub(super) fn run(work: impl FnOnce()) {
    let mut segment = Spare::current().0.take().unwrap_or_else(|| {
        DefaultStack::new(ALLOWANCE + 2 * super::RESERVE + FOR_USER_CODE).unwrap_or_else(|error| {
            fatal(format_args!("no memory for the stack of a deep deallocation: {error}"))
        })
    });
    corosensei::on_stack(&mut segment, work);
    Spare::current().0.set(Some(segment));
}
