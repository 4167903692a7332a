//! What the host, the plugins and the static library all depend on.
#![forbid(unsafe_code)]

use arc_runtime::{debug, prelude::*};

#[ownership]
pub fn greeting() -> Strong<Text> {
    Text::new("too long to be a tagged value")
}

pub struct Host;

#[ownership]
impl Host {
    pub fn greeting(&self) -> Strong<Text> {
        greeting()
    }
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

pub mod lone_method {
    pub struct Greeter<T>(pub T);

    impl<T> Greeter<T> {
        #[arc_runtime::ownership]
        pub fn greet(&self) {
            let _greeting = super::Host.greeting();
        }
    }
}

pub mod in_a_macro {
    #[arc_runtime::ownership]
    #[cfg_attr(true, inline)]
    pub fn greet() {
        assert!(!super::greeting().is_empty());
    }
}

#[ownership(atomic)]
pub struct Document;

pub fn new_document() -> Strong<Document> {
    new!(Document {})
}
