//! A class's functions, as its descriptor keeps them: with no type.
//!
//! Each is called with an untyped pointer where it takes a reference to its class. std guarantees
//! that the two are passed alike, so no function is needed in between (I7).

use std::mem::MaybeUninit;

/// A function pointer whose real type is known from the place where it is kept.
#[derive(Clone, Copy)]
pub(crate) struct ErasedFn(MaybeUninit<unsafe fn()>);

#[repr(C)]
union Erasure<F: Copy> {
    typed: F,
    erased: MaybeUninit<unsafe fn()>,
}

impl ErasedFn {
    /// Give it a function pointer: the type of a function's name has no size, and does not compile.
    pub(crate) const fn new<F: Copy>(typed: F) -> Self {
        const { assert!(size_of::<F>() == size_of::<Self>()) };
        // SAFETY: `MaybeUninit` takes any bytes, and these are used only by `typed` (I7).
        Self(unsafe { Erasure { typed }.erased })
    }

    /// # Safety
    /// It was made from a function pointer whose parameters and result are passed as `F`'s are. The
    /// caller gives it only arguments that are valid for its real type.
    #[inline(always)]
    pub(crate) unsafe fn typed<F: Copy>(self) -> F {
        // SAFETY: all function pointers have one layout, and the caller knows this one's type (I7).
        unsafe { Erasure { erased: self.0 }.typed }
    }
}
