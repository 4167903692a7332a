//! What a protocol learns of a supertrait that has nothing to tell.

/// Takes `[next] state`, and adds an empty list of associated types to the state.
#[doc(hidden)]
#[macro_export]
macro_rules! __no_associated_types {
    ([$($next:tt)*] $($state:tt)*) => { $($next)*! { $($state)* [] } };
}
