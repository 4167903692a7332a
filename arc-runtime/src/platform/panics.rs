//! Holds a panic back until a clean-up has finished.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// The first panic of a series of steps that must all run.
#[derive(Default)]
#[must_use]
pub struct Panics(Option<Box<dyn Any + Send>>);

impl Panics {
    #[inline(always)]
    pub(crate) fn catch(&mut self, step: impl FnOnce()) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(step)) {
            self.keep(payload);
        }
    }

    #[cold]
    fn keep(&mut self, payload: Box<dyn Any + Send>) {
        if self.0.is_some() {
            discard(payload);
        } else {
            self.0 = Some(payload);
        }
    }

    /// Lets the panic go on. If one is already under way, that one does, since two would abort.
    #[inline(always)]
    pub(crate) fn resume(mut self) {
        #[cold]
        fn raise(payload: Box<dyn Any + Send>) {
            if !std::thread::panicking() {
                resume_unwind(payload);
            }
            discard(payload);
        }
        if let Some(payload) = self.0.take() {
            raise(payload);
        }
    }
}

impl Drop for Panics {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(payload) = self.0.take() {
            discard(payload);
        }
    }
}

/// A payload's destructor is user code too, and may panic in its turn.
#[cold]
fn discard(mut payload: Box<dyn Any + Send>) {
    while let Err(next) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
        payload = next;
    }
}
