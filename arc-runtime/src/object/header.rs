//! The 16 bytes that start every heap object (I1).
//!
//! A `&Header` is of allocated memory, and may be read. Changing one takes a `count::Counted`.

use std::ptr::NonNull;

use super::descriptor::Descriptor;
use super::isa::{self, Isa};
use crate::platform::flat;
use crate::platform::sync::Word;

/// How an object is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Counting {
    /// By one thread, with plain arithmetic.
    Confined,
    /// By any thread.
    Atomic,
}

/// What an object's type says of how it is counted. An `Option` would cost a debug build more to test.
#[derive(Clone, Copy)]
pub enum Known {
    /// It is a heap object, and confined.
    Confined,
    /// It is a heap object, and atomic.
    Atomic,
    /// It is a heap object, and may be either.
    Heap,
    /// It is atomic, or a tagged value.
    Shareable,
    /// The same, and of a type that is used in so many places that counting it is a call.
    Value,
    /// It may be anything.
    Nothing,
}

impl Counting {
    #[inline(always)]
    pub(crate) const fn known(self) -> Known {
        match self {
            Self::Confined => Known::Confined,
            Self::Atomic => Known::Atomic,
        }
    }
}

/// The slabs serve only multiples of 8 bytes, which 32-bit words would not add up to by themselves.
#[repr(C, align(8))]
pub(crate) struct Header {
    pub(super) isa: Word,
    /// The weak entry, above the bias domain.
    pub(super) extension: Word,
    pub(super) rest_of_class: RestOfClass,
}

/// What the isa word has no room to say of the class: nothing on a 64-bit target, and else all.
#[derive(Clone, Copy)]
pub(super) struct RestOfClass(#[cfg(target_pointer_width = "32")] &'static Descriptor);

impl Header {
    /// The header of a new object, with a count of one.
    #[inline(always)]
    pub(super) fn new(class: &'static Descriptor, flags: usize, stamp: usize) -> Self {
        #[cfg(target_pointer_width = "64")]
        let (Some(Isa(isa)), rest_of_class) =
            (Isa::new(&raw const *class as usize, flags), RestOfClass())
        else {
            refuse_class()
        };
        #[cfg(target_pointer_width = "32")]
        let (isa, rest_of_class) = (flags, RestOfClass(class));
        Self { isa: Word::new(isa), extension: Word::new(stamp), rest_of_class }
    }

    /// # Safety
    /// The address is that of a heap object, which stays allocated for `'a`.
    #[inline(always)]
    pub(super) unsafe fn at<'a>(address: usize) -> &'a Self {
        // SAFETY: an object starts with its header, and `slabs` exposed its provenance (I1).
        unsafe { flat::borrow(address as *const Self) }
    }

    #[inline(always)]
    pub(crate) fn address(&self) -> usize {
        &raw const *self as usize
    }

    /// A pointer that may reach, and free, the whole allocation.
    #[inline(always)]
    pub(crate) fn allocation<T>(&self) -> NonNull<T> {
        let pointer = &raw const *self as usize as *mut T;
        // SAFETY: it is a reference's address, so not null (I1). The checked ways to say so are
        // several calls in a debug build.
        unsafe { std::mem::transmute::<*mut T, NonNull<T>>(pointer) }
    }

    #[inline(always)]
    pub(super) fn snapshot(&self) -> Isa {
        Isa(self.isa.peek())
    }

    #[inline(always)]
    pub(crate) fn class(&self) -> &'static Descriptor {
        // SAFETY: both are this header's own (I7).
        unsafe { class_in(Isa(self.isa.peek()), self.rest_of_class) }
    }

    #[inline(always)]
    pub(super) fn counting(&self) -> Counting {
        if self.snapshot().has(isa::ATOMIC) { Counting::Atomic } else { Counting::Confined }
    }

    /// Has the last release been made? Only the thread of a confined object can tell for sure.
    pub(crate) fn is_dying(&self) -> bool {
        self.snapshot().has(isa::DEALLOCATING) || self.snapshot().inline_count() == 0
    }
}

/// It cannot unwind, so the fields of a new object stay in registers.
#[cfg(target_pointer_width = "64")]
#[cold]
extern "C" fn refuse_class() -> ! {
    crate::platform::report::fatal(
        "a class is loaded at an address that does not fit the 48 bits of an isa word",
    )
}

/// # Safety
/// Both were read from one header, which may have gone since.
#[inline(always)]
#[expect(unused_variables, reason = "each width needs one of the two")]
pub(super) unsafe fn class_in(isa: Isa, rest: RestOfClass) -> &'static Descriptor {
    #[cfg(target_pointer_width = "64")]
    // SAFETY: `Header::new` packed the exposed address of a static descriptor (I7).
    return unsafe { flat::borrow(isa.class_address() as *const Descriptor) };
    #[cfg(target_pointer_width = "32")]
    return rest.0;
}

#[cfg(not(arc_loom))]
const _: () = assert!(size_of::<Header>() == 16);
