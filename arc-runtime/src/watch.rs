//! What a class and a block carry for the `diagnostics` feature: without it, nothing.
//!
//! With the feature, `diagnostics/watch.rs` takes this module's place. It is one of three seams,
//! beside `object/events.rs` and `private/diagnostics/`.

/// How objects of one class are traced and looked into.
#[derive(Clone, Copy)]
pub struct Watcher;

/// Makes a class's [`Watcher`] from its type, its `tracing` target and what shows its references.
#[doc(hidden)]
#[macro_export]
macro_rules! __watcher {
    ($($ignored:tt)*) => {
        $crate::__private::Watcher
    };
}

/// What a block's closure holds.
pub(crate) struct Captures;

impl Captures {
    #[inline(always)]
    #[expect(clippy::extra_unused_type_parameters, reason = "the feature needs the type")]
    pub(crate) fn claim<C>() -> Self {
        Self
    }
}

/// Makes objects that are the runtime's own business, and so no leak of the program's.
#[inline(always)]
pub(crate) fn unwatched<R>(make: impl FnOnce() -> R) -> R {
    make()
}
