//! What a `capture!` closure does when its object has died.

use crate::handles::object::Object;
use crate::handles::strong::Strong;
use crate::handles::weak::Weak;

/// What a closure returns when a weak capture is dead and the user chose nothing.
#[diagnostic::on_unimplemented(
    message = "say what this closure returns when a weak capture is dead",
    note = "add a `{Self}` after the closure, as in `capture!([weak self] || .., or = value)`"
)]
pub trait Nothing {
    /// Gives `()`.
    fn nothing() -> Self;
}

impl Nothing for () {
    #[inline(always)]
    fn nothing() {}
}

/// The future of a closure that ends with an async block: that block, or the result of a skipped
/// call.
pub async fn run_or_skip<F: Future>(call: Result<F, F::Output>) -> F::Output {
    let future = match call {
        Ok(future) => future,
        Err(result) => return result,
    };
    future.await
}

/// Loads an `unowned` capture.
///
/// # Panics
/// If the object has gone.
#[inline]
#[track_caller]
#[must_use]
pub fn load_unowned<T: ?Sized + Object>(weak: &Weak<T>, name: &str) -> Strong<T> {
    let Some(object) = weak.load() else {
        panic!("the unowned capture `{name}` was used after its object was deallocated")
    };
    object
}
