//! Asks whether a generic type is `Send + Sync`, so that a handle can leave out the confined way of
//! counting and inline the atomic one.
//!
//! Stable Rust has no specialisation, but `Iterator::fuse` is documented to do nothing to a
//! `FusedIterator`. So an iterator that resumes after its end shows through it only if that impl
//! applies. A `true` is therefore certain, and a `false` costs only speed.

use std::iter::FusedIterator;
use std::marker::PhantomData;

/// Ends once, and then goes on.
struct Resuming<T: ?Sized> {
    has_ended: bool,
    subject: PhantomData<*const T>,
}

impl<T: ?Sized> Iterator for Resuming<T> {
    type Item = ();

    #[inline(always)]
    fn next(&mut self) -> Option<()> {
        std::mem::replace(&mut self.has_ended, true).then_some(())
    }
}

impl<T: ?Sized + Send + Sync> FusedIterator for Resuming<T> {}

/// The optimiser makes a constant of it.
#[inline(always)]
#[allow(dead_code, reason = "a debug build does not ask")]
pub(crate) fn is_send_and_sync<T: ?Sized + 'static>() -> bool {
    let mut probe = Resuming::<T> { has_ended: false, subject: PhantomData }.fuse();
    probe.next();
    probe.next().is_some()
}

/// Is the type known to be `Send + Sync`?
#[cfg(not(debug_assertions))]
macro_rules! is_shareable {
    ($type:ty) => {
        $crate::platform::auto_traits::is_send_and_sync::<$type>()
    };
}

/// A debug build would spend more on asking than it saves.
#[cfg(debug_assertions)]
macro_rules! is_shareable {
    ($type:ty) => {
        false
    };
}

pub(crate) use is_shareable;

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::sync::MutexGuard;

    use super::is_send_and_sync;

    #[test]
    fn only_a_type_with_both_traits_passes() {
        assert!(is_send_and_sync::<u8>() && is_send_and_sync::<dyn Fn() + Send + Sync>());
        assert!(!is_send_and_sync::<Cell<u8>>() && !is_send_and_sync::<MutexGuard<'static, u8>>());
        assert!(!is_send_and_sync::<dyn Fn()>());
    }
}
