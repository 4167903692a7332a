//! How a value lies in its object, and all of `Boxed` and `AtomicBoxed` that is `unsafe`.
//!
//! A sized value follows the header. A slice or a `str` has its length there and its items in the
//! tail, so that every handle is one word. Nothing but a handle leads to the value: a leak report,
//! which can reach an object that `get_mut` has lent out, reads only one that it met through a handle.

use std::alloc::Layout;
use std::cell::UnsafeCell;
use std::marker::PhantomPinned;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::Deref;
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

    /// The value, which may be read while the object is borrowed.
    fn place(object: &Stored<Self>) -> *mut Self;

    /// Of the whole allocation.
    fn layout(object: &Stored<Self>) -> Layout;
}

/// A whole object, but for its tail.
#[repr(C)]
pub struct Stored<T: ?Sized + Placed> {
    header: Header,
    head: T::Head,
    pinned: PhantomPinned,
}

impl<T: ?Sized + Placed + RefUnwindSafe> RefUnwindSafe for Stored<T> {}

/// The length of a tail, which it aligns.
#[repr(C)]
pub struct Length<E>(usize, [E; 0]);

impl<E> Length<E> {
    /// The items, which follow the object that this is the head of.
    #[inline(always)]
    fn tail_of<T: ?Sized + Placed<Head = Self>>(object: &Stored<T>) -> *mut [E] {
        let tail = ptr::from_ref(object).addr() + size_of::<Stored<T>>();
        ptr::slice_from_raw_parts_mut(ptr::with_exposed_provenance_mut(tail), object.head.0)
    }
}

impl<T: 'static> Placed for T {
    type Head = UnsafeCell<T>;

    #[inline(always)]
    fn place(object: &Stored<T>) -> *mut T {
        // The cell is transparent, and a cast costs a debug build less than `get` does.
        (&raw const object.head) as *mut T
    }

    #[inline(always)]
    fn layout(_: &Stored<T>) -> Layout {
        const { Layout::new::<Stored<T>>() }
    }
}

impl<E: 'static> Placed for [E] {
    type Head = Length<E>;

    #[inline(always)]
    fn place(object: &Stored<Self>) -> *mut Self {
        Length::tail_of(object)
    }

    #[inline]
    fn layout(object: &Stored<Self>) -> Layout {
        layout_with_tail::<E>(object.head.0)
    }
}

impl Placed for str {
    type Head = Length<u8>;

    #[inline(always)]
    fn place(object: &Stored<Self>) -> *mut Self {
        Length::tail_of(object) as *mut Self
    }

    #[inline]
    fn layout(object: &Stored<Self>) -> Layout {
        layout_with_tail::<u8>(object.head.0)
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
pub(super) unsafe trait BoxClass:
    Instance + Object + Deref<Target = Self::Value>
{
    type Value: ?Sized + Boxable;

    /// # Safety
    /// The result is not used until it is in memory of its own shape, with its tail.
    unsafe fn wrap(stored: Stored<Self::Value>) -> Self;

    /// The value, which may be read while the object is borrowed.
    fn place(&self) -> *mut Self::Value;
}

/// A value that is `Clone`, a slice of such, or `str`. Users cannot name it.
///
/// # Safety
/// `clone_into_object` gives an object that it has just made, and has shown to nobody.
#[diagnostic::on_unimplemented(message = "`make_mut` needs `{Self}` to be `Clone`")]
pub unsafe trait CloneInto<B: Object> {
    /// Clones the value into a new object.
    #[track_caller]
    fn clone_into_object(&self) -> Strong<B>;
}

#[inline(always)]
fn stored<T: ?Sized + Placed>(header: Header, head: T::Head) -> Stored<T> {
    Stored { header, head, pinned: PhantomPinned }
}

#[inline(always)]
fn new_header<B: BoxClass>() -> Header {
    birth::new_header(B::DESCRIPTOR, B::COUNTING).0
}

#[inline(always)]
#[track_caller]
pub(super) fn new<T: 'static, B: BoxClass<Value = T>>(value: T) -> Strong<B> {
    let memory = slabs::allocate(const { &Shape::of::<B>() }).as_ptr() as *mut B;
    // SAFETY: the memory is fresh and has a `B`'s shape (I10), so now it is an object (I1), whose
    // first count the handle takes (I2).
    unsafe {
        memory.write(B::wrap(stored(new_header::<B>(), UnsafeCell::new(value))));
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
            B::wrap(stored(header, UnsafeCell::new(make(&Weak::from_thin(weak)))))
        }))
    }
}

/// Memory that is given back if filling it panics.
struct Reserved(NonNull<u8>, Shape);

impl Reserved {
    #[inline(always)]
    fn new(shape: Shape) -> Self {
        Self(slabs::allocate(&shape), shape)
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it with this shape, and it never became an object (I10).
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
    let reserved = Reserved::new(Shape::new(layout_with_tail::<E>(length)));
    let memory = reserved.0.cast::<B>();
    // SAFETY: the memory has room for a `B` and then the items (I10). With both it is an object
    // (I1), whose first count the handle takes (I2).
    unsafe {
        fill(std::slice::from_raw_parts_mut(memory.add(1).cast().as_ptr(), length));
        let _now_the_objects = ManuallyDrop::new(reserved);
        memory.write(B::wrap(stored(new_header::<B>(), Length(length, []))));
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
    if is_unshared(this) { Some(unsafe { &mut *B::place(this) }) } else { None }
}

#[inline(always)]
#[track_caller]
pub(super) fn make_mut<B: BoxClass<Value: CloneInto<B>>>(this: &mut Strong<B>) -> &mut B::Value {
    if !is_unshared(this) {
        unshare(this);
    }
    // SAFETY: the object was unshared or is new, so only this handle leads to the value, and it is
    // borrowed for as long (I2).
    unsafe { &mut *B::place(this) }
}

#[inline(never)]
#[track_caller]
fn unshare<B: BoxClass<Value: CloneInto<B>>>(this: &mut Strong<B>) {
    if !try_claim(this) {
        *this = B::Value::clone_into_object(this);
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
    let (object, value) = (untyped::<B>(&this).cast::<B>(), B::place(&this));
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
