//! Holds a panic back until a clean-up has finished.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// The first panic of a series of steps that must all run. Dropping it discards the panic.
#[derive(Default)]
#[must_use]
pub struct Panics(Option<Box<Payload>>);

/// A payload's destructor is user code too, and may panic in its turn.
struct Payload(Option<Box<dyn Any + Send>>);

impl Panics {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(None)
    }

    #[inline(always)]
    pub(crate) fn catch(&mut self, step: impl FnOnce()) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(step)) {
            self.keep(payload);
        }
    }

    #[cold]
    #[inline(never)]
    fn keep(&mut self, payload: Box<dyn Any + Send>) {
        self.0.get_or_insert(Box::new(Payload(Some(payload))));
    }

    /// Lets the panic go on. If one is already under way, that one does, since two would abort.
    #[inline(always)]
    pub(crate) fn resume(self) {
        #[cold]
        #[inline(never)]
        #[expect(clippy::boxed_local, reason = "the box keeps the caller's frame small")]
        fn raise(mut payload: Box<Payload>) {
            if let Some(payload) = payload.0.take_if(|_| !std::thread::panicking()) {
                resume_unwind(payload);
            }
        }
        if let Self(Some(payload)) = self {
            raise(payload);
        }
    }
}

impl Drop for Payload {
    #[cold]
    #[inline(never)]
    fn drop(&mut self) {
        while let Some(payload) = self.0.take() {
            self.0 = catch_unwind(AssertUnwindSafe(|| drop(payload))).err();
        }
    }
}
