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

// Only the crates that call these compile their code. Each has an object file of its own.

pub mod generic {
    #[arc_runtime::ownership]
    pub fn greet<T>() {
        drop(super::greeting());
    }
}

pub mod inline {
    #[arc_runtime::ownership]
    #[inline]
    pub fn greet() {
        drop(super::greeting());
    }
}

pub mod method {
    pub struct Greeter<T>(pub T);

    #[arc_runtime::ownership]
    impl<T> Greeter<T> {
        pub fn greet(&self) {
            drop(super::greeting());
        }
    }
}

#[ownership(atomic)]
pub struct Document;

pub fn new_document() -> Strong<Document> {
    new!(Document {})
}
