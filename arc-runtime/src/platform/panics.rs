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
        self.0.get_or_insert(payload);
    }

    /// Lets the panic go on. If one is already under way, that one does, since two would abort.
    #[inline(always)]
    pub(crate) fn resume(self) {
        #[cold]
        fn raise(payload: Box<dyn Any + Send>) {
            if !std::thread::panicking() {
                resume_unwind(payload);
            }
        }
        if let Some(payload) = self.0 {
            raise(payload);
        }
    }
}
