//! How a value lies in its object, and all of `Boxed` and `AtomicBoxed` that is `unsafe`.
//!
//! A sized value follows the header. A slice or a `str` has its length there and its items in the
//! tail, so that every handle is one word. Nothing but a handle leads to the value: a leak report,
//! which can reach an object that `get_mut` has lent out, reads only one that it met through a handle.

use std::alloc::Layout;
use std::cell::UnsafeCell;
use std::marker::PhantomPinned;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::panic::RefUnwindSafe;
use std::ptr::{self, NonNull};

use crate::handles::object::{Object, untyped};
use crate::handles::strong::Strong;
use crate::handles::weak::Weak;
use crate::object::birth::{self, Described};
use crate::object::cyclic::allocate_cyclic;
use crate::object::header::Header;
use crate::object::instance::Instance;
use crate::object::teardown::emptied::release_taking;
use crate::platform::slabs::{self, Shape};

/// What a [`Boxed`](crate::Boxed) can hold: any sized `'static` type, a slice of one, or `str`.
/// Generic code needs the bound only beside `?Sized`.
///
/// ```
/// use arc_runtime::{Boxable, prelude::*};
///
/// fn bytes<T: ?Sized + Boxable>(handle: &Strong<Boxed<T>>) -> usize {
///     size_of_val::<T>(handle)
/// }
/// assert_eq!(bytes::<str>(&"four".into()), 4);
/// ```
#[diagnostic::on_unimplemented(
    message = "a `Boxed` cannot hold a `{Self}`",
    note = "it holds a sized value, a slice or a `str`; for a trait object, write \
            `Boxed<Box<dyn Trait>>`, or put `#[ownership]` on the trait and write `Strong<dyn Trait>`"
)]
pub trait Boxable: Placed {}

#[diagnostic::do_not_recommend]
impl<T: 'static> Boxable for T {}
impl<E: 'static> Boxable for [E] {}
impl Boxable for str {}

/// Where a value is in its object. Users cannot name it, which seals [`Boxable`].
pub trait Placed: 'static {
    /// What follows the header. Being a projection, it makes the object invariant, as it must be
    /// for a value that can be both replaced and downcast.
    type Head;

    /// # Safety
    /// The object's head has been written, and the pointer's provenance is exposed.
    unsafe fn place(object: *const Stored<Self>) -> *mut Self;

    /// Of the whole allocation.
    fn layout(object: &Stored<Self>) -> Layout;
}

/// A whole object, but for its tail.
#[repr(C)]
pub struct Stored<T: ?Sized + Placed> {
    header: Header,
    head: UnsafeCell<T::Head>,
    pinned: PhantomPinned,
}

impl<T: ?Sized + Placed + RefUnwindSafe> RefUnwindSafe for Stored<T> {}

/// The length of a tail, which it aligns.
#[repr(C)]
pub struct Length<E>(usize, [E; 0]);

impl<T: 'static> Placed for T {
    type Head = T;

    /// # Safety
    /// The pointer is to the memory of such an object.
    #[inline(always)]
    unsafe fn place(object: *const Stored<T>) -> *mut T {
        // SAFETY: the pointer is to an object (I1), whose cell is transparent.
        unsafe { &raw const (*object).head as *mut T }
    }

    #[inline(always)]
    fn layout(_: &Stored<T>) -> Layout {
        const { Layout::new::<Stored<T>>() }
    }
}

impl<E: 'static> Placed for [E] {
    type Head = Length<E>;

    /// # Safety
    /// The pointer is to the memory of such an object.
    #[inline(always)]
    unsafe fn place(object: *const Stored<Self>) -> *mut Self {
        let tail = ptr::with_exposed_provenance_mut(object.addr() + size_of::<Stored<Self>>());
        // SAFETY: the length has been written, and never changes (I1).
        ptr::slice_from_raw_parts_mut(tail, unsafe { (*(*object).head.get()).0 })
    }

    #[inline]
    fn layout(object: &Stored<Self>) -> Layout {
        // SAFETY: the length never changes (I1).
        layout_with_tail::<E>(unsafe { (*object.head.get()).0 })
    }
}

impl Placed for str {
    type Head = Length<u8>;

    /// # Safety
    /// The pointer is to the memory of such an object.
    #[inline(always)]
    unsafe fn place(object: *const Stored<Self>) -> *mut Self {
        // SAFETY: it has the head of a slice of bytes, and so the same layout (I1).
        unsafe { <[u8]>::place(object.cast()) as *mut Self }
    }

    #[inline]
    fn layout(object: &Stored<Self>) -> Layout {
        // SAFETY: the length never changes (I1).
        layout_with_tail::<u8>(unsafe { (*object.head.get()).0 })
    }
}

#[inline]
fn layout_with_tail<E: 'static>(length: usize) -> Layout {
    let whole =
        Layout::array::<E>(length).and_then(|tail| Layout::new::<Stored<[E]>>().extend(tail));
    whole.expect("the slice is too long for an object").0.pad_to_align()
}

/// `Boxed` or `AtomicBoxed`.
///
/// # Safety
/// It is a transparent wrapper of `Stored<Self::Value>`, has no subclass, and takes its shape from
/// `Placed::layout`.
pub(super) unsafe trait BoxClass: Instance + Object {
    type Value: ?Sized + Boxable;

    fn wrap(stored: Stored<Self::Value>) -> Self;
}

#[inline(always)]
fn with_header<B: BoxClass>(header: Header, head: <B::Value as Placed>::Head) -> B {
    B::wrap(Stored { header, head: UnsafeCell::new(head), pinned: PhantomPinned })
}

#[inline(always)]
fn new_header<B: BoxClass>() -> Header {
    birth::new_header(B::DESCRIPTOR, B::COUNTING).0
}

/// The value, which may be read while `object` is borrowed.
#[inline(always)]
pub(super) fn place<B: BoxClass>(object: &B) -> *mut B::Value {
    // SAFETY: a `&B` is of a whole object, whose provenance `slabs` exposed (I1).
    unsafe { B::Value::place(ptr::from_ref(object) as *const Stored<B::Value>) }
}

#[inline(always)]
#[track_caller]
pub(super) fn new<T: 'static, B: BoxClass<Value = T>>(value: T) -> Strong<B> {
    let memory = slabs::allocate(const { &Shape::of::<B>() }).as_ptr() as *mut B;
    // SAFETY: the memory is fresh and has a `B`'s shape (I10), so now it is an object (I1), whose
    // first count the handle takes (I2).
    unsafe {
        memory.write(with_header(new_header::<B>(), value));
        birth::announce(memory);
        Strong::adopt(&*memory)
    }
}

#[inline]
#[track_caller]
pub(super) fn new_cyclic<T: 'static, B: BoxClass<Value = T>>(
    make: impl FnOnce(&Weak<B>) -> T,
) -> Strong<B> {
    // SAFETY: a sized value has no tail (I1). The weak reference is to the `B` that is being made,
    // whose first count the handle takes (I2).
    unsafe {
        Strong::from_non_null(allocate_cyclic(|header, weak| {
            with_header::<B>(header, make(&Weak::from_thin(weak)))
        }))
    }
}

/// Memory that is given back if filling it panics.
struct Reserved(NonNull<u8>, Shape);

impl Drop for Reserved {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this shape, and never became an object (I10).
        unsafe { slabs::free(self.0, &self.1) }
    }
}

/// # Safety
/// `fill` writes every item, or panics leaving none, and the items make a valid `B::Value`.
#[inline]
#[track_caller]
unsafe fn with_tail<E: 'static, B: BoxClass<Value: Placed<Head = Length<E>>>>(
    length: usize,
    fill: impl FnOnce(&mut [MaybeUninit<E>]),
) -> Strong<B> {
    let shape = Shape::new(layout_with_tail::<E>(length));
    let reserved = Reserved(slabs::allocate(&shape), shape);
    let memory = reserved.0.cast::<B>();
    // SAFETY: the memory has room for a `B` and then the items (I10). With both it is an object
    // (I1), whose first count the handle takes (I2).
    unsafe {
        fill(std::slice::from_raw_parts_mut(memory.add(1).cast().as_ptr(), length));
        let _now_the_objects = ManuallyDrop::new(reserved);
        memory.write(with_header(new_header::<B>(), Length(length, [])));
        birth::announce(memory.as_ptr());
        Strong::from_non_null(memory)
    }
}

#[inline]
#[track_caller]
pub(super) fn from_slice<E: Clone + 'static, B: BoxClass<Value = [E]>>(items: &[E]) -> Strong<B> {
    // SAFETY: that writes every item, and drops those it has written if a clone panics (I1).
    unsafe { with_tail(items.len(), |tail| _ = tail.write_clone_of_slice(items)) }
}

#[inline]
#[track_caller]
pub(super) fn from_vec<E: 'static, B: BoxClass<Value = [E]>>(mut items: Vec<E>) -> Strong<B> {
    // SAFETY: every item is moved, and the vector forgets them (I1).
    unsafe {
        with_tail(items.len(), |tail| {
            tail.as_mut_ptr().cast::<E>().copy_from_nonoverlapping(items.as_ptr(), items.len());
            items.set_len(0);
        })
    }
}

#[inline]
#[track_caller]
pub(super) fn from_str<B: BoxClass<Value = str>>(text: &str) -> Strong<B> {
    // SAFETY: that writes every byte, and they are those of a `str` (I1).
    unsafe { with_tail(text.len(), |tail| _ = tail.write_copy_of_slice(text.as_bytes())) }
}

#[inline(always)]
fn is_unshared<B: BoxClass>(this: &Strong<B>) -> bool {
    matches!(untyped::<B>(this).counted(), Some(object) if object.is_unshared())
}

#[inline(always)]
fn try_claim<B: BoxClass>(this: &Strong<B>) -> bool {
    matches!(untyped::<B>(this).counted(), Some(object) if object.try_claim())
}

#[inline(always)]
pub(super) fn get_mut<B: BoxClass>(this: &mut Strong<B>) -> Option<&mut B::Value> {
    // SAFETY: only this handle leads to the value, and it is borrowed for as long (I2).
    if is_unshared(this) { Some(unsafe { &mut *place::<B>(this) }) } else { None }
}

/// # Safety
/// `copy` gives an object that it has just made, and has shown to nobody.
#[inline(always)]
#[track_caller]
pub(super) unsafe fn make_mut<B: BoxClass>(
    this: &mut Strong<B>,
    copy: impl FnOnce(&B::Value) -> Strong<B>,
) -> &mut B::Value {
    if !is_unshared(this) {
        unshare(this, copy);
    }
    // SAFETY: the object was unshared or is new, so only this handle leads to the value, and it is
    // borrowed for as long (I2).
    unsafe { &mut *place::<B>(this) }
}

#[inline(never)]
#[track_caller]
fn unshare<B: BoxClass>(this: &mut Strong<B>, copy: impl FnOnce(&B::Value) -> Strong<B>) {
    if !try_claim(this) {
        // SAFETY: the handle keeps the value, which nobody changes while it is shared (I2).
        *this = copy(unsafe { &*place::<B>(this) });
        return;
    }
    let old = untyped::<B>(this).cast::<B>();
    // SAFETY: the claim leaves the old object to this handle (I2). Its bytes under a new header are
    // an object of the same shape (I1), and it ends without dropping the value that has moved.
    unsafe {
        let layout = B::Value::layout(old.cast().as_ref());
        let new = slabs::allocate(&Shape::new(layout));
        let start = size_of::<Header>();
        new.add(start).copy_from_nonoverlapping(old.cast::<u8>().add(start), layout.size() - start);
        new.cast::<Header>().write(new_header::<B>());
        birth::announce(new.cast::<B>().as_ptr());
        ptr::write(this, Strong::from_non_null(new.cast()));
        release_taking(old, || ());
    }
}

#[inline(always)]
pub(super) fn into_inner<T: 'static, B: BoxClass<Value = T>>(this: Strong<B>) -> Option<T> {
    let this = ManuallyDrop::new(this);
    let (object, value) = (untyped::<B>(&this).cast::<B>(), place::<B>(&this));
    // SAFETY: the handle's reference is given up (I2), and a sized value's shape is a constant.
    unsafe { release_taking(object, || value.read()) }
}

#[inline(always)]
pub(super) fn try_unwrap<T: 'static, B: BoxClass<Value = T>>(
    this: Strong<B>,
) -> Result<T, Strong<B>> {
    if !try_claim(&this) {
        return Err(this);
    }
    let Some(value) = into_inner(this) else { unreachable!("a claimed object has one owner") };
    Ok(value)
}
