//! What the host, the plugins and the static library all depend on.
#![forbid(unsafe_code)]

use arc_runtime::{debug, prelude::*};

#[ownership]
pub fn greeting() -> Strong<Text> {
    Text::new("too long to be a tagged value")
}

/// How many results the work leaves in a pool.
pub fn pooled_by(work: impl FnOnce()) -> usize {
    autoreleasepool!({
        let before = debug::pools().pending();
        work();
        debug::pools().pending() - before
    })
}

/// Only the crates that call these compile their code.
pub mod compiled_elsewhere {
    use arc_runtime::prelude::*;

    #[ownership]
    pub fn generic<T>() {
        drop(super::greeting());
    }

    #[ownership]
    #[inline]
    pub fn inline() {
        drop(super::greeting());
    }
}

#[ownership(atomic)]
pub struct Document;

pub fn new_document() -> Strong<Document> {
    new!(Document {})
}
