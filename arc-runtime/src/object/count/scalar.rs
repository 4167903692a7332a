//! The numbers that a processor reads and writes whole, so that a reader needs no lock.
//!
//! A `Copy` type in general may have padding, which an atomic access must not touch.

use std::any::TypeId;
use std::mem::transmute_copy;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicUsize};

/// Is it a primitive that an atomic integer can stand in for?
#[inline(always)]
pub(super) fn is_scalar<T: 'static>() -> bool {
    macro_rules! is_any_of {
        ($($scalar:ty),*) => { $(TypeId::of::<T>() == TypeId::of::<$scalar>())||* };
    }
    (const { size_of::<T>() <= size_of::<usize>() && size_of::<T>() == align_of::<T>() })
        && is_any_of!(u64, usize, u32, i32, i64, bool, f64, f32, isize, u8, i8, u16, i16, char)
}

/// Evaluates the body with the atomic integer that has the place's size.
macro_rules! as_atomic {
    ($place:ident: $type:ty, |$atomic:ident| $body:expr) => {
        match size_of::<$type>() {
            1 => as_atomic!(@ $place, AtomicU8, $atomic, $body),
            2 => as_atomic!(@ $place, AtomicU16, $atomic, $body),
            4 => as_atomic!(@ $place, AtomicU32, $atomic, $body),
            _ => as_atomic!(@ $place, AtomicUsize, $atomic, $body),
        }
    };
    (@ $place:ident, $integer:ty, $atomic:ident, $body:expr) => {{
        let $atomic = &*($place as *const $integer);
        $body
    }};
}

/// # Safety
/// `T` is a scalar, and the place holds one. Any write that races this is a [`store`].
#[inline(always)]
pub(super) unsafe fn load<T>(place: *mut T) -> T {
    // SAFETY: a scalar has the size and alignment of the integer, and the bits are a `T`'s (I9).
    unsafe { as_atomic!(place: T, |atomic| transmute_copy(&atomic.load(Acquire))) }
}

/// # Safety
/// `T` is a scalar, and the place holds one. Any access that races this is a [`load`].
#[inline(always)]
pub(super) unsafe fn store<T>(place: *mut T, value: &T) {
    // SAFETY: a scalar has the size and alignment of the integer, and no padding (I9).
    unsafe { as_atomic!(place: T, |atomic| atomic.store(transmute_copy(value), Release)) }
}

#[cfg(test)]
mod tests {
    use super::is_scalar;

    #[test]
    fn only_primitives_that_fit_a_word_are_read_without_a_lock() {
        assert!(is_scalar::<bool>() && is_scalar::<i16>() && is_scalar::<f32>());
        assert!(is_scalar::<usize>());
        assert_eq!(is_scalar::<u64>(), usize::BITS == 64);
        assert!(!is_scalar::<u128>() && !is_scalar::<Option<char>>() && !is_scalar::<(u8, u16)>());
    }
}
