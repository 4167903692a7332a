//! The zeroing weak handle.
//!
//! For a sized type its one word is the weak word. A protocol object needs its vtable too, and a nil
//! handle has none to give, so there the word is the address of a block that holds both.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZero;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::{self, NonNull};

use super::object::{Object, is_thin, untyped};
use super::strong::Strong;
use crate::object::count::bias::record::WideSection;
use crate::object::reference::OwnedObject;
use crate::object::weak::word::{NIL, OwnedWeak, WeakWord};
use crate::platform::slabs::{self, Shape};

/// A handle that does not own. It loads `None` from the instant its object starts to die, and does
/// not keep the object's memory. It is one word, as is `Option<Weak<T>>`.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// struct Dog;
///
/// let dog = new!(Dog {});
/// let watcher: Weak<Dog> = dog.to_weak();
/// assert!(watcher.load().is_some());
/// drop(dog);
/// assert!(watcher.load().is_none());
/// ```
#[doc(alias("__weak", "objc_loadWeakRetained", "objc_initWeak"))]
#[repr(transparent)]
pub struct Weak<T: ?Sized + Object>(NonZero<usize>, PhantomData<*const T>);

// SAFETY: only atomically counted objects are `Send + Sync`, and their entries are atomic too (I3).
unsafe impl<T: ?Sized + Object + Send + Sync> Send for Weak<T> {}
// SAFETY: a reference only loads or copies, which an atomic entry allows on any thread (I3).
unsafe impl<T: ?Sized + Object + Send + Sync> Sync for Weak<T> {}
impl<T: ?Sized + Object + RefUnwindSafe> UnwindSafe for Weak<T> {}

impl<T: ?Sized + Object> Weak<T> {
    /// Of the block of a protocol object: its pointer, with the weak word in place of its address.
    const BLOCK: &'static Shape = &Shape::of::<*const T>();

    /// A nil handle.
    #[inline]
    #[must_use]
    pub const fn new() -> Self {
        Self(NIL, PhantomData)
    }

    /// Retains the object, if it is still alive.
    #[doc(alias = "upgrade")]
    #[inline]
    #[must_use]
    pub fn load(&self) -> Option<Strong<T>> {
        match self.word().load::<T>() {
            // SAFETY: the object was loaded through this handle (I6).
            Some(object) => Some(unsafe { self.typed(object) }),
            None => None,
        }
    }

    /// The same with no atomics and no report, unless the section does not cover the object.
    #[inline(always)]
    #[expect(clippy::option_option, reason = "the inner one is what a load gives")]
    pub(crate) fn load_within(&self, section: &WideSection) -> Option<Option<Strong<T>>> {
        let word = self.word();
        if word.is_empty() {
            return Some(None);
        }
        match word.load_within(section) {
            // SAFETY: the object was loaded through this handle (I6).
            Some(object) => Some(Some(unsafe { self.typed(object) })),
            None => None,
        }
    }

    /// Has the object gone? With other threads about, `false` may be out of date at once.
    #[inline]
    #[must_use]
    pub fn is_nil(&self) -> bool {
        self.word().is_nil()
    }

    /// Were the two made from the same object, or both from none?
    #[inline]
    #[must_use]
    pub fn ptr_eq<U: ?Sized + Object>(this: &Self, other: &Weak<U>) -> bool {
        this.word().bits() == other.word().bits()
    }

    /// # Safety
    /// The reference is to a `T`, which is sized.
    #[inline(always)]
    pub(crate) unsafe fn from_thin(weak: OwnedWeak) -> Self {
        Self(Self::word_for(weak, || unreachable!("the type is thin")), PhantomData)
    }

    /// What a handle holds. `pointer` is asked for only if the type is wide and the reference is not empty.
    #[inline(always)]
    fn word_for(weak: OwnedWeak, pointer: impl FnOnce() -> *const T) -> NonZero<usize> {
        let mut word = weak.into_bits();
        // SAFETY: the block is fresh and has a pointer's shape (I10). Neither a weak word nor a
        // block's address is zero.
        unsafe {
            if !const { is_thin::<T>() } && word != NIL.get() {
                let block = slabs::allocate(Self::BLOCK).cast();
                block.write(pointer().with_addr(word));
                word = block.as_ptr().addr();
            }
            std::mem::transmute::<usize, NonZero<usize>>(word)
        }
    }

    #[inline(always)]
    fn bits(&self) -> usize {
        // SAFETY: `NonZero` is transparent (I1). Its `get` is a call in a debug build.
        unsafe { std::mem::transmute::<NonZero<usize>, usize>(self.0) }
    }

    #[inline(always)]
    fn has_block(&self) -> bool {
        !const { is_thin::<T>() } && self.0 != NIL
    }

    /// # Safety
    /// The handle has a block.
    #[inline(always)]
    unsafe fn wide_pointer(&self) -> *const T {
        // SAFETY: `word_for` filled the block, which is this handle's until its drop (I10).
        unsafe { *ptr::with_exposed_provenance(self.bits()) }
    }

    #[inline(always)]
    pub(crate) fn word(&self) -> WeakWord<'_> {
        // SAFETY: the handle holds the reference (I6), and stays on a confined object's thread (I3).
        unsafe {
            if const { is_thin::<T>() } {
                return WeakWord::new(self.bits());
            }
            WeakWord::new(if self.has_block() { self.wide_pointer().addr() } else { self.bits() })
        }
    }

    /// # Safety
    /// The object was loaded through this handle.
    #[inline(always)]
    unsafe fn typed(&self, object: OwnedObject) -> Strong<T> {
        // SAFETY: it is the `T` that the handle was made from (I6), and a wide handle that loads has
        // a block with the pointer that it was made from.
        unsafe {
            if const { is_thin::<T>() } {
                return Strong::from_thin(object);
            }
            let pointer = self.wide_pointer().with_addr(object.into_pointer().as_ptr().addr());
            Strong::from_non_null(NonNull::new_unchecked(pointer.cast_mut()))
        }
    }
}

impl<T: ?Sized + Object> From<&T> for Weak<T> {
    #[inline]
    fn from(object: &T) -> Self {
        Self(Self::word_for(OwnedWeak::new(untyped(object)), || object), PhantomData)
    }
}

impl<T: ?Sized + Object> From<&Strong<T>> for Weak<T> {
    #[inline]
    fn from(object: &Strong<T>) -> Self {
        Self::from(&**object)
    }
}

impl<T: ?Sized + Object> Default for Weak<T> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ?Sized + Object> Clone for Weak<T> {
    #[inline]
    fn clone(&self) -> Self {
        // SAFETY: the pointer is asked for only of a wide handle that is not empty (I10).
        Self(
            Self::word_for(self.word().copy::<T>(), || unsafe { self.wide_pointer() }),
            PhantomData,
        )
    }
}

impl<T: ?Sized + Object> Drop for Weak<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the reference and the block are the handle's, and this is its end (I6, I10).
        unsafe {
            self.word().release::<T>();
            if self.has_block() {
                slabs::free(NonNull::with_exposed_provenance(self.0), Self::BLOCK);
            }
        }
    }
}

/// Does not follow the reference, which usually points back at what is being printed.
impl<T: ?Sized + Object> fmt::Debug for Weak<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.is_nil() { "(weak nil)" } else { "(weak)" })
    }
}
