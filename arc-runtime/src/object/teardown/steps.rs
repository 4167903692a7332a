//! The steps of a teardown that come before and after the fields, as a change of types.

use std::ptr::NonNull;

use crate::object::associations;
use crate::object::count::access::{Counted, either_way};
use crate::object::count::release::Released;
use crate::object::descriptor::Descriptor;
use crate::object::events::{self, Kind};
use crate::object::header::{Counting, Header};
use crate::object::isa::{DEALLOCATING, HAS_ASSOCIATIONS, Isa, ONE, WEAKLY_REFERENCED};
use crate::platform::flat;
use crate::platform::panics::Panics;
use crate::platform::slabs::{self, Shape};

/// An object whose last release this thread has just made.
pub(super) struct Dying {
    pointer: NonNull<u8>,
    counting: Counting,
}

/// An object that nothing can reach, whose hooks have run. It holds one count, so that a retain
/// through an unretained pointer is harmless if it is balanced.
#[repr(transparent)]
pub(super) struct Doomed(NonNull<u8>);

pub(super) enum Fate {
    Dies(Doomed),
    /// A hook kept `self`. The last of its new owners starts again, and skips the hooks.
    Kept,
}

impl Dying {
    /// # Safety
    /// The caller made the last release of this object, which is counted that way, and runs no user
    /// code before it uses the result up.
    #[inline(always)]
    pub(super) unsafe fn new(pointer: NonNull<u8>, counting: Counting) -> Self {
        Self { pointer, counting }
    }

    #[inline(always)]
    fn counted(&self) -> Counted<'_> {
        // SAFETY: the object is allocated until `self` is used up (I2), and is this thread's (I3).
        unsafe { Counted::new(flat::borrow(self.pointer.as_ptr() as *const Header), self.counting) }
    }

    pub(super) fn class(&self) -> &'static Descriptor {
        self.counted().get().class()
    }

    pub(super) fn pointer(&self) -> NonNull<u8> {
        self.pointer
    }

    /// Is any of the flags set?
    #[inline(always)]
    pub(super) fn has(&self, flags: usize) -> bool {
        self.counted().isa().has(flags)
    }

    /// Clears weak references, and runs the hooks unless they have run.
    #[inline(always)]
    pub(super) fn begin(self, has_hook: bool, run_hooks: impl FnOnce()) -> Fate {
        let object = self.counted();
        let isa = object.isa();
        let word = &object.get().isa;
        // SAFETY: no user code has run since the last release. Once weak references are cleared the
        // header is ours alone, but for while the hooks may share it; the count that `deallocating`
        // sets keeps the object alive over that time, and is ours to release (I2).
        unsafe {
            if isa.has(WEAKLY_REFERENCED) {
                either_way!(object, |object| object.clear_weak_references());
            }
            word.set_plain(isa.deallocating().0);
            if !isa.has(DEALLOCATING) {
                events::object(Kind::Dealloc, object.get());
                if has_hook {
                    run_hooks();
                    if let Released::Survives = object.release() {
                        return Fate::Kept;
                    }
                    word.set_plain(Isa(word.get_plain()).deallocating().0);
                }
            }
        }
        Fate::Dies(Doomed(self.pointer))
    }

    /// # Safety
    /// The object has this shape, and no hook, field to drop, weak entry or association.
    #[inline(always)]
    pub(super) unsafe fn free_at_once(self, shape: &Shape) {
        events::object(Kind::Dealloc, self.counted().get());
        events::object(Kind::Free, self.counted().get());
        // SAFETY: nothing is left of the object but its memory (I10).
        unsafe { slabs::free(self.pointer, shape) }
    }
}

impl Doomed {
    /// Dropping fields borrows the whole object mutably, so this is fetched afresh each time.
    #[inline(always)]
    pub(super) fn header(&self) -> &Header {
        // SAFETY: the object is allocated until `end` (I2), and starts with its header (I1).
        unsafe { flat::borrow(self.0.as_ptr() as *const Header) }
    }

    pub(super) fn field_at(&self, offset: usize) -> NonNull<u8> {
        self.0.map_addr(|address| address.saturating_add(offset))
    }

    /// Keeps a small number in the count, where balanced retains leave it alone.
    pub(super) fn set_bookmark(&self, number: usize) {
        let isa = self.header().snapshot().deallocating();
        self.header().isa.store(isa.0 + number * ONE, std::sync::atomic::Ordering::Relaxed);
    }

    pub(super) fn bookmark(&self) -> usize {
        self.header().snapshot().inline_count() - 1
    }

    /// Releases the associations, and frees the memory.
    ///
    /// # Safety
    /// The object has this shape, and its fields have been dropped.
    #[inline(always)]
    pub(super) unsafe fn end(self, shape: &Shape, panics: &mut Panics) {
        // SAFETY: no other thread reaches the header (I2), and after the associations nothing is
        // left of the object but its memory (I10).
        unsafe {
            if Isa(self.header().isa.get_plain()).has(HAS_ASSOCIATIONS) {
                associations::release_all_at_death(self.header(), panics);
            }
            self.free(shape);
        }
    }

    /// # Safety
    /// The object has this shape, and no field or association left.
    #[inline(always)]
    pub(super) unsafe fn free(self, shape: &Shape) {
        events::object(Kind::Free, self.header());
        // SAFETY: nothing is left of the object but its memory (I10).
        unsafe { slabs::free(self.0, shape) }
    }
}
