//! The two untyped references to any object, heap or tagged. The safe handles, `manual` and the C
//! interface all end here.
//!
//! `unsafe` is needed to make one, and seldom to use one.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::num::NonZero;
use std::ptr::NonNull;

use super::count::access::{Counted, Plain};
use super::count::bias::record::Outlook;
use super::count::strong::{Attempt, Released};
use super::descriptor::Descriptor;
use super::events::{self, Kind};
use super::header::{self, Counting, Header};
use super::isa::Isa;
use super::tagged::{self, Tag};
use crate::platform::flat;

/// An object that is alive for `'a`, and that this thread may count.
#[derive(Clone, Copy)]
pub(crate) struct ObjectRef<'a> {
    pointer: NonNull<u8>,
    /// `Some` for a heap object whose type says how it is counted, which spares a test.
    known: Option<Counting>,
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
    /// confined, is this thread's. If `known` is given, it is a heap object that is counted that
    /// way, and the pointer may read its header.
    #[inline(always)]
    pub(crate) unsafe fn new(pointer: NonNull<u8>, known: Option<Counting>) -> Self {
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
        Some(Self { pointer, known: None, alive: PhantomData })
    }

    #[inline(always)]
    #[allow(dead_code, reason = "the feature `diagnostics` uses it")]
    pub(crate) fn from_counted(object: Counted<'a>) -> Self {
        let pointer = object.get().allocation();
        Self { pointer, known: Some(object.counting()), alive: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn as_ptr(self) -> *mut c_void {
        self.cast().as_ptr()
    }

    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        self.pointer.as_ptr().addr()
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

    /// `None` for a tagged value.
    #[inline(always)]
    pub(crate) fn counted(self) -> Option<Counted<'a>> {
        // SAFETY: `new` was promised a live object of this thread (I2, I3), which unless it is
        // tagged starts with its header (I1).
        unsafe {
            match self.known {
                Some(counting) => Some(Counted::new(
                    flat::borrow(self.pointer.as_ptr() as *const Header),
                    counting,
                )),
                None if self.is_tagged() => None,
                None => {
                    let header = Header::at(self.address());
                    Some(Counted::new(header, header.counting()))
                }
            }
        }
    }

    #[inline]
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
    pub(crate) fn retain_count(self) -> usize {
        self.counted().map_or(usize::MAX, Counted::retain_count)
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
    #[cfg(feature = "objc-abi")]
    pub(crate) fn retain_inline(self) -> OwnedObject {
        self.add_count_inline();
        OwnedObject(self.pointer)
    }

    /// Retains, for a caller that keeps track of the count by itself.
    #[inline(always)]
    pub(crate) fn add_count(self) {
        let header = self.pointer.as_ptr() as *const Header;
        // SAFETY: `new` was promised a live object of this thread (I2, I3), which if its counting
        // is known starts with a header and is counted that way (I1).
        unsafe {
            match self.known {
                Some(Counting::Confined) => Plain::new(flat::borrow(header)).retain(),
                Some(Counting::Atomic) => {
                    Counted::new(flat::borrow(header), Counting::Atomic).retain_atomic();
                }
                None if self.is_tagged() => return,
                None => return add_count_of_any(Unknown(self.pointer, PhantomData)),
            }
        }
        self.report(Kind::Retain);
    }

    #[inline(always)]
    pub(crate) fn add_count_inline(self) {
        if let Some(object) = self.counted() {
            object.retain();
            events::object(Kind::Retain, object.get());
        }
    }

    /// May run `dealloc` hooks and destructors, and so may panic.
    ///
    /// # Safety
    /// The caller gives up a reference that it owns, and uses no copy of `self` that rested on it.
    #[inline(always)]
    pub(crate) unsafe fn release(self) {
        let header = self.pointer.as_ptr() as *const Header;
        // SAFETY: each arm passes the caller's reference on (I2). An object whose counting is known
        // starts with a header and is counted that way (I1).
        unsafe {
            match self.known {
                Some(Counting::Confined) => release_confined(Plain::new(flat::borrow(header))),
                Some(Counting::Atomic) => release_atomic(flat::borrow(header)),
                None if self.is_tagged() => {}
                None => release_any(Unknown(self.pointer, PhantomData)),
            }
        }
    }

    /// # Safety
    /// The caller gives up a reference that it owns.
    #[inline(always)]
    unsafe fn release_inline(self) {
        let Some(object) = self.counted() else { return };
        // SAFETY: the reference is the caller's (I2), and the object is counted as each arm asks.
        unsafe {
            match object.plain() {
                Some(object) => release_confined(object),
                None => release_atomic(object.get()),
            }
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
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Unknown<'a>(NonNull<u8>, PhantomData<&'a Header>);

impl<'a> Unknown<'a> {
    #[inline(always)]
    pub(crate) fn get(self) -> ObjectRef<'a> {
        ObjectRef { pointer: self.0, known: None, alive: PhantomData }
    }
}

/// It cannot unwind, which spares each retain a landing pad.
#[inline(never)]
extern "C" fn add_count_of_any(object: Unknown) {
    object.get().add_count_inline();
}

/// # Safety
/// The caller gives up a reference that it owns.
#[inline(never)]
unsafe fn release_any(object: Unknown) {
    // SAFETY: the reference is the caller's (I2).
    unsafe { object.get().release_inline() }
}

/// # Safety
/// The caller gives up a reference that it owns.
#[inline(always)]
unsafe fn release_confined(object: Plain) {
    /// # Safety
    /// `start_release` has just been left unfinished.
    #[inline(never)]
    unsafe fn finish(object: Plain) {
        // SAFETY: each step is the one that the step before asks for (I2).
        unsafe {
            if let Released::WasLast = object.finish_release() {
                deallocate(object.get(), Isa(object.main()));
            }
        }
    }
    events::object(Kind::Release, object.get());
    // SAFETY: the reference is the caller's (I2), and each step is the one asked for.
    unsafe {
        if let Attempt::Unfinished(()) = object.start_release() {
            finish(object);
        }
    }
}

/// # Safety
/// The object is atomic, and the caller gives up a reference that it owns.
#[inline]
unsafe fn release_atomic(header: &Header) {
    /// # Safety
    /// `start_atomic_release` has just been left unfinished, with this outlook.
    #[inline(never)]
    unsafe fn finish(header: &Header, outlook: Outlook) {
        // SAFETY: the reference is still ours (I2), and each step is the one asked for.
        unsafe {
            let object = Counted::new(header, Counting::Atomic);
            if let Released::WasLast = object.finish_atomic_release(outlook) {
                deallocate(header, header.snapshot());
            }
        }
    }
    events::object(Kind::Release, header);
    // SAFETY: the reference is the caller's (I2), and each step is the one asked for.
    unsafe {
        let object = Counted::new(header, Counting::Atomic);
        if let Attempt::Unfinished(outlook) = object.start_atomic_release() {
            finish(header, outlook);
        }
    }
}

/// # Safety
/// The caller has just made the object's last release, and the word is from its header.
#[inline(always)]
unsafe fn deallocate(header: &Header, isa: Isa) {
    // SAFETY: no reference is left (I2), and the function is that of the object's class (I7).
    unsafe { (header::class_in(isa, header.rest_of_class).deallocate)(header.allocation()) }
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
    /// The address is a tagged value, or the caller gives up a reference that it owns to an object
    /// that this thread may count.
    #[inline(always)]
    pub(crate) unsafe fn from_address(address: NonZero<usize>) -> Self {
        Self(NonNull::with_exposed_provenance(address))
    }

    #[inline(always)]
    pub(crate) fn borrow(&self) -> ObjectRef<'_> {
        ObjectRef { pointer: self.0, known: None, alive: PhantomData }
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
        // SAFETY: the count is ours, and this is its end (I2).
        unsafe { self.borrow().release_inline() }
    }
}
