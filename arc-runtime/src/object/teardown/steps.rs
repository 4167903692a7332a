//! The steps of a teardown that come before and after the fields, as a change of types.

use std::mem::transmute;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

use crate::object::associations;
use crate::object::count::access::{Untold, either_way};
use crate::object::count::release::Released;
use crate::object::descriptor::{Descriptor, Member};
use crate::object::events::{self, Kind};
use crate::object::header::Header;
use crate::object::isa::{DEALLOCATING, HAS_ASSOCIATIONS, Isa, ONE, WEAKLY_REFERENCED};
use crate::platform::panics::Panics;
use crate::platform::slabs::{self, Shape};

/// An object whose last release this thread has just made.
pub(super) struct Dying(NonNull<u8>);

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
    /// The caller made the last release of this object, and runs no user code before it uses the
    /// result up.
    #[inline(always)]
    pub(super) unsafe fn new(pointer: NonNull<u8>) -> Self {
        Self(pointer)
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: the object is allocated until `self` is used up (I2), and starts with its header.
        unsafe { transmute::<NonNull<u8>, &Header>(self.0) }
    }

    #[inline(always)]
    pub(super) fn class(&self) -> &'static Descriptor {
        self.header().class()
    }

    #[inline(always)]
    pub(super) fn pointer(&self) -> NonNull<u8> {
        self.0
    }

    /// Is any of the flags set?
    #[inline(always)]
    pub(super) fn has(&self, flags: usize) -> bool {
        self.header().snapshot().has(flags)
    }

    /// Clears weak references, and runs the hooks unless they have run.
    #[inline(always)]
    pub(super) fn begin(self, has_hook: bool, run_hooks: impl FnOnce()) -> Fate {
        let header = self.header();
        let isa = header.snapshot();
        // SAFETY: no user code has run since the last release. Once weak references are cleared the
        // header is ours alone, and the count that `deallocating` sets is ours to release (I2).
        unsafe {
            if isa.has(WEAKLY_REFERENCED) {
                clear_weak_references(header);
            }
            header.isa.set_plain(isa.deallocating().0);
            if (events::ARE_WATCHED || has_hook) && !isa.has(DEALLOCATING) {
                events::object(Kind::Dealloc, header);
                if has_hook {
                    run_hooks();
                    if let Released::Survives = release_after_hooks(header) {
                        return Fate::Kept;
                    }
                }
            }
        }
        Fate::Dies(Doomed(self.0))
    }

    /// # Safety
    /// The object has this shape, and no hook, field to drop, weak entry or association.
    #[inline(always)]
    pub(super) unsafe fn free_at_once(self, shape: &Shape) {
        if events::ARE_WATCHED {
            events::object(Kind::Dealloc, self.header());
        }
        // SAFETY: nothing is left of the object but its memory (I10).
        unsafe { Doomed(self.0).free(shape) }
    }
}

/// # Safety
/// The caller made the last release of this weakly referenced object, and has run no user code since.
#[inline]
unsafe fn clear_weak_references(header: &Header) {
    // SAFETY: that is what both calls ask (I6).
    unsafe { either_way!(Untold::at(header.address()), |object| object.clear_weak_references()) }
}

/// If this is the last release, the object is as it was before its hooks.
///
/// # Safety
/// The caller gives up the count that kept the object alive while they ran.
#[inline(never)]
unsafe fn release_after_hooks(header: &Header) -> Released {
    // SAFETY: the count is the caller's, and after the last release the header is ours alone (I2).
    unsafe {
        let released = Untold::at(header.address()).counted().release();
        if let Released::WasLast = released {
            header.isa.set_plain(Isa(header.isa.get_plain()).deallocating().0);
        }
        released
    }
}

impl Doomed {
    /// Dropping fields borrows the whole object mutably, so this is fetched afresh each time.
    #[inline(always)]
    pub(super) fn header(&self) -> &Header {
        // SAFETY: the object is allocated until `end` (I2), and starts with its header (I1).
        unsafe { transmute::<NonNull<u8>, &Header>(self.0) }
    }

    #[inline(always)]
    pub(super) fn field(&self, member: &Member) -> *mut u8 {
        self.0.as_ptr().wrapping_add(member.offset)
    }

    /// Keeps a small number in the count, where balanced retains leave it alone.
    #[inline(always)]
    pub(super) fn set_bookmark(&self, number: usize) {
        let header = self.header();
        header.isa.store(header.snapshot().deallocating().0 + number * ONE, Relaxed);
    }

    #[inline(always)]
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
        if events::ARE_WATCHED {
            events::object(Kind::Free, self.header());
        }
        // SAFETY: nothing is left of the object but its memory (I10).
        unsafe { slabs::free(self.0, shape) }
    }
}
