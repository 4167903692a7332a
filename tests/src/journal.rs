use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What happened, in order. Clones share it, on any thread.
#[derive(Clone, Debug, Default)]
pub struct Journal(Arc<Mutex<Vec<String>>>);

impl Journal {
    /// An empty one.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    fn lines(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds an event.
    pub fn note(&self, event: impl Into<String>) {
        self.lines().push(event.into());
    }

    /// Takes the events so far, joined by spaces.
    #[must_use]
    pub fn take(&self) -> String {
        std::mem::take(&mut *self.lines()).join(" ")
    }

    /// The number of events not yet taken.
    #[must_use]
    pub fn count(&self) -> usize {
        self.lines().len()
    }

    /// A value that notes its name when it is dropped.
    #[must_use]
    pub fn witness(&self, name: &str) -> Witness {
        Witness { name: name.into(), journal: self.clone() }
    }
}

/// Notes its name in a [`Journal`] when it is dropped.
#[derive(Debug)]
pub struct Witness {
    /// What it notes.
    pub name: String,
    /// Where.
    pub journal: Journal,
}

impl Drop for Witness {
    fn drop(&mut self) {
        self.journal.note(std::mem::take(&mut self.name));
    }
}
