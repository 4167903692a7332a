//! The reference that neither owns nor zeroes.
//!
//! Nothing safe follows its pointer, so it may dangle.

use std::fmt;
use std::ptr::NonNull;

use super::object::Object;
use super::strong::Strong;
use crate::object::count::field_lock::Pointer;

/// A bare pointer to an object, which dangles once the object dies. It is what
/// `#[__unsafe_unretained]` makes of a `let`. Prefer [`Weak`](crate::Weak).
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// fn main() {
///     let text = Text::new("kept alive by its own handle");
///     #[__unsafe_unretained]
///     let pointer = text;
///     // SAFETY: `text` is still held.
///     assert_eq!(unsafe { pointer.load() }, Some(text));
/// }
/// ```
pub struct Unretained<T: ?Sized + Object>(Option<NonNull<T>>);

// SAFETY: all it can give is a `Strong<T>`, which is `Send` on the same terms (I3).
unsafe impl<T: ?Sized + Object + Send + Sync> Send for Unretained<T> {}
// SAFETY: a shared one can only be copied, and the copy is `Send` (I3).
unsafe impl<T: ?Sized + Object + Send + Sync> Sync for Unretained<T> {}

impl<T: ?Sized + Object> Unretained<T> {
    /// Points at an object, or at none.
    #[inline]
    #[must_use]
    pub fn new(object: Option<&T>) -> Self {
        Self(object.map(NonNull::from))
    }

    /// Retains the object.
    ///
    /// # Safety
    /// Something owns the object throughout the call, or its `dealloc` hook is running. If it is
    /// a [`Boxed`](crate::Boxed), its value is not being changed or taken out through its handle.
    #[inline]
    #[must_use]
    pub unsafe fn load(self) -> Option<Strong<T>> {
        // SAFETY: the caller vouches that it is alive (I2).
        self.0.map(|pointer| Strong::from_ref(unsafe { pointer.as_ref() }))
    }
}

// SAFETY: `Some` is a pointer, and `None` is its null, which `storable` asserts (I1).
unsafe impl<T: ?Sized + Object> Pointer for Unretained<T> {
    #[inline(always)]
    fn is_null(&self) -> bool {
        self.0.is_none()
    }
}

impl<T: ?Sized + Object> Default for Unretained<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: ?Sized + Object> Clone for Unretained<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized + Object> Copy for Unretained<T> {}

impl<T: ?Sized + Object> fmt::Debug for Unretained<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "(unretained {:#x})", self.0.map_or(0, |pointer| pointer.addr().get()))
    }
}
