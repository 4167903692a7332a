//! Stand-ins for a few of std's smallest functions, for the paths that every object takes.
//!
//! A debug build makes a call of each `Cell` method, and checks each raw pointer that is followed.
//! These do the same work in place. A release build compiles both to the same code.

use std::cell::UnsafeCell;
use std::mem::{ManuallyDrop, transmute};
use std::ptr::{self, NonNull};

/// `&*pointer`.
///
/// # Safety
/// The pointer is to a `T` that may be borrowed for `'a`.
#[inline(always)]
#[expect(clippy::transmute_ptr_to_ref, reason = "following the pointer would check it")]
pub(crate) unsafe fn borrow<'a, T>(pointer: *const T) -> &'a T {
    // SAFETY: the caller has just said that it is valid as a reference (I1).
    unsafe { transmute::<*const T, &T>(pointer) }
}

/// `&mut *pointer`.
///
/// # Safety
/// The pointer is to a `T` that nothing else uses for `'a`.
#[inline(always)]
#[expect(clippy::transmute_ptr_to_ref, reason = "following the pointer would check it")]
pub(crate) unsafe fn borrow_mut<'a, T>(pointer: *mut T) -> &'a mut T {
    // SAFETY: the caller has just said that it is valid as a reference (I1).
    unsafe { transmute::<*mut T, &mut T>(pointer) }
}

/// Runs work in a function of its own, so that its caller saves no registers for it.
#[inline(never)]
pub(crate) fn apart<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// `NonNull::new`.
#[inline(always)]
pub(crate) fn non_null<T>(pointer: *mut T) -> Option<NonNull<T>> {
    // SAFETY: std guarantees that `Option<NonNull<T>>` is a pointer, with null as `None` (I1).
    unsafe { transmute::<*mut T, Option<NonNull<T>>>(pointer) }
}

/// The words of a pointer, which may be wide. If it is not, the second means nothing.
///
/// An array would be copied in one piece, which stalls when its halves have just been stored.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct PointerWords(pub(crate) *mut (), pub(crate) *mut ());

/// `transmute_copy`, between a pointer of any width and its words.
#[repr(C)]
union Overlay<P> {
    words: PointerWords,
    value: ManuallyDrop<P>,
}

impl PointerWords {
    pub(crate) const NULL: Self = Self(ptr::null_mut(), ptr::null_mut());

    /// # Safety
    /// Every byte of the pointer is initialised.
    #[inline(always)]
    pub(crate) unsafe fn of<P>(pointer: P) -> Self {
        const { assert!(size_of::<P>() <= size_of::<Self>() && align_of::<P>() <= align_of::<Self>()) }
        let mut words = Self::NULL;
        // SAFETY: a `P` fits the words, and leaves none of their bytes uninitialised (I1).
        unsafe { (&raw mut words as *mut P).write(pointer) };
        words
    }

    /// # Safety
    /// The words are those of a `P`.
    #[inline(always)]
    pub(crate) unsafe fn into_pointer<P>(self) -> ManuallyDrop<P> {
        // SAFETY: both fields start the union, and the words hold all the bytes of a `P` (I1).
        unsafe { Overlay { words: self }.value }
    }
}

/// A `Cell`.
#[derive(Default)]
#[repr(transparent)]
pub(crate) struct FlatCell<T>(UnsafeCell<T>);

#[expect(clippy::transmute_ptr_to_ref, reason = "following the pointer would check it")]
impl<T: Copy> FlatCell<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> T {
        // SAFETY: the cell is not `Sync` (I3), and no borrow of its value outlasts a call.
        *unsafe { transmute::<*const Self, &T>(self) }
    }

    #[inline(always)]
    pub(crate) fn set(&self, value: T) {
        // SAFETY: the cell is not `Sync` (I3), and no borrow of its value outlasts a call.
        *unsafe { transmute::<*const Self, &mut T>(self) } = value;
    }

    pub(crate) fn replace(&self, value: T) -> T {
        let old = self.get();
        self.set(value);
        old
    }
}
