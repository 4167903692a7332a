//! A pointer to any object, heap or tagged. The safe handles and the C interface both end here.

use std::alloc::Layout;
use std::ffi::c_void;
use std::num::NonZero;
use std::ptr::NonNull;

use super::count;
use super::count::access::Counting;
use super::descriptor::{Descriptor, Instance};
use super::events::{self, Event};
use super::header::Header;
use super::tagged::Tag;
use crate::platform::block_cache;

/// It owns nothing by itself.
///
/// Its unsafe methods ask that the object is alive, and on its own thread if it is confined. Where
/// they take `known`, `Some` promises a heap object that is counted that way, and spares a test.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct RawObject(pub(crate) NonNull<u8>);

/// What a pointer turns out to be.
pub(crate) enum Kind {
    Heap(&'static Descriptor),
    Tagged(Tag),
}

impl RawObject {
    /// Moves a value to the heap, at +1. Any tail that its layout has is left unwritten.
    #[inline(always)]
    #[cfg_attr(feature = "diagnostics", track_caller)]
    pub(crate) fn allocate<T: Instance>(value: T) -> NonNull<T> {
        // SAFETY: an instance holds a header (I1), and the memory has the instance's layout.
        unsafe { Self::initialise(Self::reserve(value.layout()), value) }
    }

    /// # Safety
    /// The layout is that of an [`Instance`].
    #[inline(always)]
    pub(crate) unsafe fn reserve<T>(layout: Layout) -> NonNull<T> {
        // SAFETY: the header makes it at least two words (I1).
        unsafe { block_cache::allocate(layout) }.cast()
    }

    /// # Safety
    /// The memory is from [`Self::reserve`], with the value's layout.
    #[inline(always)]
    #[cfg_attr(feature = "diagnostics", track_caller)]
    pub(crate) unsafe fn initialise<T: Instance>(memory: NonNull<T>, value: T) -> NonNull<T> {
        // References to a part of the object must be able to reach, and free, the whole (I1).
        memory.expose_provenance();
        // SAFETY: the memory is the caller's and fits; from here on it is an object (I1).
        unsafe {
            memory.write(value);
            events::object(Event::Allocate, Self(memory.cast()));
        }
        memory
    }

    #[inline(always)]
    pub(crate) fn from_address(address: NonZero<usize>) -> Self {
        Self(NonNull::with_exposed_provenance(address))
    }

    /// Nil is `None`.
    #[inline(always)]
    pub(crate) fn from_ptr(pointer: *mut c_void) -> Option<Self> {
        NonNull::new(pointer.cast()).map(Self)
    }

    #[inline(always)]
    pub(crate) fn as_ptr(self) -> *mut c_void {
        self.cast().as_ptr()
    }

    #[inline(always)]
    pub(crate) fn from_header(header: &Header) -> Self {
        Self(NonNull::from(header).cast())
    }

    #[inline(always)]
    pub(crate) fn address(self) -> NonZero<usize> {
        self.0.addr()
    }

    /// The pointer as a `T`, able to reach the whole object.
    #[inline(always)]
    pub(crate) fn cast<T>(self) -> NonNull<T> {
        NonNull::with_exposed_provenance(self.address())
    }

    #[inline(always)]
    pub(crate) fn is_tagged(self) -> bool {
        Tag::unpack(self.address().get()).is_some()
    }

    /// # Safety
    /// See the type; it must stay alive while the result is used.
    #[inline(always)]
    pub(crate) unsafe fn header<'a>(self) -> Option<&'a Header> {
        // SAFETY: a heap object starts with its header (I1).
        (!self.is_tagged()).then(|| unsafe { self.0.cast().as_ref() })
    }

    #[inline(always)]
    pub(crate) unsafe fn counted<'a>(
        self,
        known: Option<Counting>,
    ) -> Option<(&'a Header, Counting)> {
        // SAFETY: `known` promises a heap object, which starts with its header (I1).
        unsafe {
            match known {
                Some(counting) => Some((self.0.cast().as_ref(), counting)),
                None => self.header().map(|header| (header, header.counting())),
            }
        }
    }

    /// # Safety
    /// See the type.
    #[inline]
    pub(crate) unsafe fn kind(self) -> Kind {
        match Tag::unpack(self.address().get()) {
            Some((tag, _)) => Kind::Tagged(tag),
            // SAFETY: a heap object starts with its header (I1).
            None => Kind::Heap(unsafe { self.0.cast::<Header>().as_ref() }.class()),
        }
    }

    /// # Safety
    /// See the type.
    pub(crate) unsafe fn class_name(self) -> &'static str {
        // SAFETY: passed on from the caller (I2).
        match unsafe { self.kind() } {
            Kind::Heap(class) => class.name,
            Kind::Tagged(Tag::Text) => "Text",
            Kind::Tagged(Tag::Number) => "Number",
        }
    }

    /// # Safety
    /// See the type.
    #[inline]
    pub(crate) unsafe fn is_thread_safe(self) -> bool {
        // SAFETY: passed on from the caller (I2).
        unsafe { self.header() }.is_none_or(|header| header.class().is_thread_safe)
    }

    /// The whole count. A tagged value is never freed, and reports the largest there is.
    ///
    /// # Safety
    /// See the type.
    pub(crate) unsafe fn retain_count(self) -> usize {
        // SAFETY: passed on from the caller (I2).
        unsafe { self.header() }
            .map(count::parts)
            .map_or(usize::MAX, |(inline, spilled)| inline + spilled)
    }

    /// # Safety
    /// See the type.
    #[inline(always)]
    pub(crate) unsafe fn retain(self, known: Option<Counting>) {
        // SAFETY: passed on from the caller (I2, I3).
        unsafe {
            if let Some((header, counting)) = self.counted(known) {
                count::retain(header, counting);
                events::object(Event::Retain, self);
            }
        }
    }

    /// May run `dealloc` hooks and destructors, and so may panic.
    ///
    /// # Safety
    /// See the type; the caller gives up a reference that it owns.
    #[inline(always)]
    pub(crate) unsafe fn release(self, known: Option<Counting>) {
        // SAFETY: the reference is the caller's (I2), and the descriptor is the object's own (I7).
        unsafe {
            if let Some((header, counting)) = self.counted(known) {
                events::object(Event::Release, self);
                if count::release(header, counting) {
                    (header.class().deallocate)(header);
                }
            }
        }
    }
}
