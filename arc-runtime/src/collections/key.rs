//! A dictionary's key, of which a search can take a copy without running user code.
//!
//! So a key is a primitive integer, which is copied, or else is behind a count (I9).

use std::any::type_name;
use std::ops::Deref;
use std::sync::Arc;
use std::{mem, ptr};

pub(super) struct Key<K>(Kept<K>);

enum Kept<K> {
    /// The bytes of a `K` that is a primitive integer, which needs no allocation.
    Integer(u64),
    Shared(Arc<K>),
}

/// It goes by name, since `K` need not be `'static`. Any other type's name has a path or a symbol.
#[inline(always)]
fn is_integer<K>() -> bool {
    (const { size_of::<K>() <= size_of::<u64>() && !mem::needs_drop::<K>() })
        && matches!(
            type_name::<K>().as_bytes(),
            [b'u' | b'i', b'8'] | [b'u' | b'i', b'1' | b'3' | b'6', _] | b"usize" | b"isize"
        )
}

impl<K> Key<K> {
    #[inline(always)]
    pub(super) fn new(key: K) -> Self {
        if !is_integer::<K>() {
            return Self(Kept::Shared(Arc::new(key)));
        }
        let mut bytes = 0_u64;
        // SAFETY: the integer is no larger or more aligned than a `u64`, and has no padding (I9).
        unsafe { ptr::from_mut(&mut bytes).cast::<K>().write(key) };
        Self(Kept::Integer(bytes))
    }
}

impl<K> Clone for Key<K> {
    #[inline(always)]
    fn clone(&self) -> Self {
        match &self.0 {
            Kept::Integer(bytes) => Self(Kept::Integer(*bytes)),
            Kept::Shared(key) => Self(Kept::Shared(Arc::clone(key))),
        }
    }
}

impl<K> Deref for Key<K> {
    type Target = K;

    #[inline(always)]
    fn deref(&self) -> &K {
        match &self.0 {
            // SAFETY: `new` wrote a `K` there, which is `Copy` (I9).
            Kept::Integer(bytes) => unsafe { &*ptr::from_ref(bytes).cast::<K>() },
            Kept::Shared(key) => key,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::is_integer;

    #[test]
    fn only_primitive_integers_that_fit_are_kept_as_bytes() {
        assert!(is_integer::<u8>() && is_integer::<i64>() && is_integer::<usize>());
        assert!(!is_integer::<u128>() && !is_integer::<(u8, u16)>() && !is_integer::<&u8>());
        assert!(!is_integer::<std::cell::Cell<u8>>());
    }
}
