//! The two untyped references to any object, heap or tagged. The safe handles, `manual` and the C
//! interface all end here.
//!
//! `unsafe` is needed to make one, and seldom to use one.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use super::count::access::{Counted, Plain, Shareable, Untold, Way};
use super::count::bias::record::WideSection;
use super::count::release::Count;
use super::descriptor::Descriptor;
use super::events::{self, Kind};
use super::header::{Header, Known};
use super::tagged::{self, Tag};

/// An object that is alive for `'a`, and that this thread may count.
#[derive(Clone, Copy)]
pub(crate) struct ObjectRef<'a> {
    pointer: NonNull<u8>,
    known: Known,
    alive: PhantomData<&'a Header>,
}

/// One count of an object that this thread may count. Dropping it may run user code, and so panic.
#[repr(transparent)]
pub(crate) struct OwnedObject(NonNull<u8>);

/// What an object turns out to be.
pub(crate) enum Form {
    Heap(&'static Descriptor),
    Tagged(Tag),
}

impl<'a> ObjectRef<'a> {
    /// # Safety
    /// The pointer is a tagged value, or is to an object that stays alive for `'a` and, if it is
    /// confined, is this thread's. What is `known` is true of it, and if that is
    /// anything, the pointer may read its header.
    #[inline(always)]
    pub(crate) unsafe fn new(pointer: NonNull<u8>, known: Known) -> Self {
        Self { pointer, known, alive: PhantomData }
    }

    /// Nil is `None`.
    ///
    /// # Safety
    /// The pointer is null or tagged, or is to an object that stays alive for `'a` and, if it is
    /// confined, is this thread's.
    #[inline(always)]
    pub(crate) unsafe fn from_ptr(pointer: *mut c_void) -> Option<Self> {
        let pointer = NonNull::new(pointer.cast())?;
        Some(Self { pointer, known: Known::Nothing, alive: PhantomData })
    }

    #[inline(always)]
    #[allow(dead_code, reason = "the feature `diagnostics` uses it")]
    pub(crate) fn from_counted(object: Counted<'a>) -> Self {
        let pointer = object.get().allocation();
        Self { pointer, known: object.counting().known(), alive: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn as_ptr(self) -> *mut c_void {
        self.cast().as_ptr()
    }

    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        self.pointer.as_ptr() as usize
    }

    /// The pointer as a `T`, able to reach the whole object.
    #[inline(always)]
    pub(crate) fn cast<T>(self) -> NonNull<T> {
        NonNull::with_exposed_provenance(self.pointer.addr())
    }

    #[inline(always)]
    pub(crate) fn is_tagged(self) -> bool {
        self.address() & tagged::MARKER != 0
    }

    /// Does its type rule out `Text` and `Number`?
    #[inline(always)]
    pub(crate) fn is_known_heap_object(self) -> bool {
        matches!(self.known, Known::Confined | Known::Atomic | Known::Heap)
    }

    /// `None` for a tagged value.
    #[inline(always)]
    pub(crate) fn counted(self) -> Option<Counted<'a>> {
        let header = self.pointer.as_ptr() as *const Header;
        // SAFETY: `new` was promised a live object of this thread (I2, I3), which unless it is
        // tagged starts with its header (I1).
        unsafe {
            match self.known {
                Known::Confined => Some(Plain::new(header).counted()),
                Known::Shareable | Known::Value | Known::Nothing if self.is_tagged() => None,
                Known::Atomic | Known::Shareable | Known::Value => {
                    Some(Shareable::new(header).counted())
                }
                Known::Heap | Known::Nothing => Some(Untold::at(self.address()).counted()),
            }
        }
    }

    #[inline(always)]
    pub(crate) fn form(self) -> Form {
        match self.counted() {
            Some(object) => Form::Heap(object.get().class()),
            None => Form::Tagged(Tag::of(self.address())),
        }
    }

    pub(crate) fn class_name(self) -> &'static str {
        match self.form() {
            Form::Heap(class) => class.name,
            Form::Tagged(Tag::Text) => "Text",
            Form::Tagged(Tag::Number) => "Number",
        }
    }

    #[inline]
    pub(crate) fn is_thread_safe(self) -> bool {
        self.counted().is_none_or(|object| object.get().class().is_thread_safe)
    }

    /// The whole count. A tagged value is never freed, and reports the largest there is.
    #[inline(always)]
    pub(crate) fn retain_count(self) -> usize {
        if let Some(object) = self.counted() { object.retain_count() } else { usize::MAX }
    }

    /// Tells watchers of something that has happened to the object.
    #[inline(always)]
    pub(crate) fn report(self, kind: Kind) {
        if events::ARE_WATCHED
            && let Some(object) = self.counted()
        {
            events::object(kind, object.get());
        }
    }

    #[inline(always)]
    pub(crate) fn retain(self) -> OwnedObject {
        self.add_count();
        OwnedObject(self.pointer)
    }

    /// The same with no call, for code that is itself out of line.
    #[inline(always)]
    pub(crate) fn retain_inline(self) -> OwnedObject {
        self.add_count_inline();
        OwnedObject(self.pointer)
    }

    /// Retains, for a caller that keeps track of the count by itself.
    #[inline(always)]
    pub(crate) fn add_count(self) {
        // SAFETY: `new` was promised the same (I2, I3).
        unsafe { retain(self.pointer.as_ptr(), self.known) }
    }

    #[inline(always)]
    pub(crate) fn add_count_inline(self) {
        if let Some(object) = self.counted() {
            object.retain();
            events::object(Kind::Retain, object.get());
        }
    }

    /// Retains with no atomics and no report, if the section covers the object.
    #[inline(always)]
    pub(crate) fn try_retain_within(self, section: &WideSection) -> bool {
        if let Known::Atomic = self.known {
            // SAFETY: `new` was promised a live object (I2), which is counted that way (I1).
            let object = unsafe { Shareable::new(self.pointer.as_ptr() as *const Header) };
            return object.try_retain_within(section);
        }
        self.counted().is_none_or(
            |object| matches!(object.way(), Way::Atomic(object) if object.try_retain_within(section)),
        )
    }
}

// A handle calls these two by itself. To make an `ObjectRef` first would cost a debug build a third more,
// and a `match` would be a jump through a table.

/// # Safety
/// The pointer is a tagged value, or may read the header of a live object that, if it is confined, is
/// this thread's. What is `known` is true of it.
#[inline(always)]
pub(crate) unsafe fn retain(object: *mut u8, known: Known) {
    // SAFETY: it is a live object of this thread (I2, I3), which unless it is tagged starts with a
    // header, and is counted as is known (I1).
    unsafe {
        let header = object as *const Header;
        if let Known::Confined = known {
            Plain::new(header).retain();
        } else if let Known::Atomic = known {
            Shareable::new(header).retain();
        } else if !matches!(known, Known::Heap) && object as usize & tagged::MARKER != 0 {
            return;
        } else if let Known::Shareable = known {
            Shareable::new(header).retain();
        } else if let Known::Value = known {
            Shareable::new(header).retain_by_call();
        } else {
            Untold::at(object as usize).retain();
        }
        if events::ARE_WATCHED {
            events::object(Kind::Retain, Header::at(object as usize));
        }
    }
}

/// May run `dealloc` hooks and destructors, and so may panic.
///
/// # Safety
/// The pointer is a tagged value, or may read the header of an object that, if it is confined, is this
/// thread's. What is `known` is true of it, and the caller gives up a reference that it owns.
#[inline(always)]
pub(crate) unsafe fn release(object: *mut u8, known: Known) {
    // SAFETY: each arm passes the caller's reference on (I2). Unless it is tagged, the object starts
    // with a header, and is counted as is known (I1).
    unsafe {
        let header = object as *const Header;
        if let Known::Confined = known {
            Count::new(Plain::new(header)).give_up();
        } else if let Known::Atomic = known {
            Count::new(Shareable::new(header)).give_up();
        } else if !matches!(known, Known::Heap) && object as usize & tagged::MARKER != 0 {
            // A tagged value has no count.
        } else if let Known::Shareable = known {
            Count::new(Shareable::new(header)).give_up();
        } else if let Known::Value = known {
            Count::new(Shareable::new(header)).give_up_by_call();
        } else {
            Count::new(Untold::at(object as usize)).give_up();
        }
    }
}

impl PartialEq for ObjectRef<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

/// An [`ObjectRef`] whose type says nothing, in one register. An `Option` of it is passed as C
/// passes a pointer that may be nil.
#[cfg(feature = "objc-abi")]
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Unknown<'a>(NonNull<u8>, PhantomData<&'a Header>);

#[cfg(feature = "objc-abi")]
impl<'a> Unknown<'a> {
    #[inline(always)]
    pub(crate) fn get(self) -> ObjectRef<'a> {
        ObjectRef { pointer: self.0, known: Known::Nothing, alive: PhantomData }
    }
}

impl OwnedObject {
    /// # Safety
    /// The pointer is a tagged value, or the caller gives up a reference that it owns to an object
    /// that this thread may count.
    #[inline(always)]
    pub(crate) unsafe fn new(pointer: NonNull<u8>) -> Self {
        Self(pointer)
    }

    /// Nil is `None`.
    ///
    /// # Safety
    /// The pointer is null or tagged, or the caller gives up a reference that it owns to an object
    /// that this thread may count.
    #[inline(always)]
    pub(crate) unsafe fn from_ptr(pointer: *mut c_void) -> Option<Self> {
        Some(Self(NonNull::new(pointer.cast())?))
    }

    /// # Safety
    /// The address is not zero. It is a tagged value, or the caller gives up a reference that it owns
    /// to an object that this thread may count.
    #[inline(always)]
    pub(crate) unsafe fn at(address: usize) -> Self {
        // SAFETY: the type is transparently a pointer that is not null (I1). The checked ways to say
        // so are several calls in a debug build.
        unsafe { std::mem::transmute::<*mut u8, Self>(address as *mut u8) }
    }

    #[inline(always)]
    pub(crate) fn borrow(&self) -> ObjectRef<'_> {
        ObjectRef { pointer: self.0, known: Known::Nothing, alive: PhantomData }
    }

    /// The same as a drop, which the compiler may make a call of.
    #[inline(always)]
    pub(crate) fn release(self) {
        if let Some(object) = ManuallyDrop::new(self).borrow().counted() {
            // SAFETY: the count is ours, and this is its end (I2).
            unsafe { Count::new(object) }.give_up();
        }
    }

    /// Passes the count to the caller.
    #[inline(always)]
    pub(crate) fn into_pointer(self) -> NonNull<u8> {
        ManuallyDrop::new(self).0
    }

    /// Passes the count to the caller.
    #[inline(always)]
    pub(crate) fn into_ptr(self) -> *mut c_void {
        ManuallyDrop::new(self).borrow().as_ptr()
    }
}

impl Drop for OwnedObject {
    #[inline(always)]
    fn drop(&mut self) {
        Self(self.0).release();
    }
}
