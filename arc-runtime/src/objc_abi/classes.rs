//! Classes that C defines, and their objects.
//!
//! A class is never freed, and starts with the descriptor that its objects name (I7). An object is
//! a header, and then a payload that only C reads.

use std::alloc::Layout;
use std::any::TypeId;
use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use super::ObjectPointer;
use crate::object::birth::{self, Described};
use crate::object::descriptor::Descriptor;
use crate::object::header::{Counting, Header};
use crate::object::instance::Instance;
use crate::object::reference::ObjectRef;
use crate::platform::panics::Panics;
use crate::platform::report::fatal;
use crate::platform::slabs::Shape;
use crate::watch::Watcher;

/// The class's objects stay on the thread that made them, and count with plain arithmetic.
pub const ARC_CONFINED: u32 = 0;
/// Any thread may use the class's objects, and may be the one that runs their destructor.
pub const ARC_ATOMIC: u32 = 1;

/// That of `max_align_t`. The payload follows the header directly.
const PAYLOAD_ALIGN: usize = 16;
const _: () = assert!(size_of::<Header>().is_multiple_of(PAYLOAD_ALIGN));

/// Runs once, like a `dealloc` hook: after weak references clear and before associations go.
/// [`CClass`] has an example.
pub type Destructor = Option<unsafe extern "C" fn(object: ObjectPointer, payload: *mut c_void)>;

/// Returns a copy of the object at +1, for the copy policies of associations.
///
/// ```
/// use arc_runtime::objc_abi::{Copier, objc_retain};
///
/// // A class that never changes may be its own copy.
/// let copier: Copier = Some(objc_retain);
/// ```
pub type Copier = Option<unsafe extern "C" fn(object: ObjectPointer) -> ObjectPointer>;

/// A class made by [`arc_class_new`]: the header's `arc_class`. It lasts as long as the process.
///
/// ```
/// use arc_runtime::{bridge, objc_abi::*, prelude::*};
/// use std::ffi::c_void;
///
/// unsafe extern "C" fn close(_file: ObjectPointer, payload: *mut c_void) {
///     // SAFETY: the class's payload is an `i32`.
///     println!("closing {}", unsafe { *payload.cast::<i32>() });
/// }
///
/// // SAFETY: the payload has room for an `i32`, and the handle takes the new object's reference.
/// let file: Id = unsafe {
///     let class = arc_class_new(c"File".as_ptr(), 4, ARC_CONFINED, Some(close), None);
///     let file = arc_object_new(class);
///     arc_object_payload(file).cast::<i32>().write(3);
///     bridge::transfer(file).unwrap()
/// };
/// assert_eq!(file.class_name(), "File");
/// ```
#[repr(C)]
pub struct CClass {
    /// First, so that an object's isa leads to the whole class.
    descriptor: Descriptor,
    shape: Shape,
    payload_size: usize,
    destructor: Destructor,
    pub(super) copier: Copier,
    /// The class made before it, listed only so that a leak checker can reach them all.
    previous: AtomicPtr<CClass>,
}

impl CClass {
    #[inline]
    pub(super) fn of(object: ObjectRef) -> Option<&'static Self> {
        Self::named_by(object.counted()?.get())
    }

    #[inline]
    fn named_by(header: &Header) -> Option<&'static Self> {
        let descriptor = header.class();
        let class = ptr::with_exposed_provenance::<Self>(ptr::from_ref(descriptor).addr());
        // SAFETY: only `instantiate` makes a header with this type id, and from a `CClass` (I7).
        (descriptor.type_id == TypeId::of::<MadeInC>()).then(|| unsafe { &*class })
    }

    /// Makes an object, at +1. It panics unless `ATOMIC` is the class's threading.
    #[inline]
    fn instantiate<const ATOMIC: bool>(&'static self) -> ObjectPointer {
        assert_eq!(self.descriptor.is_thread_safe, ATOMIC);
        let (header, _) = birth::new_header(&self.descriptor, CObject::<ATOMIC>::COUNTING);
        // SAFETY: the header is for this class, whose shape is a header and then the payload (I1).
        unsafe {
            let object = birth::allocate(CObject::<ATOMIC>(header)).as_ptr().cast();
            payload(object).write_bytes(0, self.payload_size);
            object
        }
    }
}

/// What a downcast would find, if code outside this file could name it.
struct MadeInC;

/// The payload follows it in the same allocation.
#[repr(C)]
struct CObject<const ATOMIC: bool>(Header);

impl<const ATOMIC: bool> CObject<ATOMIC> {
    #[inline]
    fn class(&self) -> &'static CClass {
        CClass::named_by(&self.0).expect("only `instantiate` makes one")
    }
}

// SAFETY: it is a header (I1), `MadeInC` has no data, and with `ARC_ATOMIC` C vouches for the
// payload and the callbacks (I3).
unsafe impl<const ATOMIC: bool> Instance for CObject<ATOMIC> {
    type Public = MadeInC;
    /// Each class has a copy of the descriptor with a name of its own.
    const NAME: &'static str = "";
    const COUNTING: Counting = if ATOMIC { Counting::Atomic } else { Counting::Confined };
    const WATCHER: Watcher = crate::__watcher!(Self, ["class"]);
    const HAS_HOOK: bool = true;

    #[inline]
    fn shape(&self) -> Shape {
        self.class().shape
    }

    #[inline]
    fn run_hooks(&self, _panics: &mut Panics) {
        if let Some(destructor) = self.class().destructor {
            let object = self.0.allocation().as_ptr();
            // SAFETY: teardown keeps the object alive while its hook runs (I2).
            unsafe { destructor(object, payload(object)) }
        }
    }
}

#[inline]
fn payload(object: ObjectPointer) -> *mut c_void {
    object.wrapping_byte_add(size_of::<Header>())
}

/// Defines a class for good; call it once for each. Either callback may be null.
///
/// The name, a C string, is copied. `threading` is [`ARC_CONFINED`] or [`ARC_ATOMIC`]. A null name,
/// another threading or a size that no allocation can have aborts with a message.
///
/// # Safety
/// `name` is null or a C string. Each callback is sound to call with any object of the class and
/// does not unwind, and the copier returns nil or an object at +1. With [`ARC_ATOMIC`], that holds
/// on every thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arc_class_new(
    name: *const c_char,
    payload_size: usize,
    threading: u32,
    destructor: Destructor,
    copier: Copier,
) -> *const CClass {
    static NEWEST: AtomicPtr<CClass> = AtomicPtr::new(ptr::null_mut());
    if name.is_null() {
        fatal("arc_class_new: the name is null");
    }
    // SAFETY: the caller passes a C string, which is copied here (I13).
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned();
    let template = match threading {
        ARC_CONFINED => CObject::<false>::DESCRIPTOR,
        ARC_ATOMIC => CObject::<true>::DESCRIPTOR,
        _ => fatal(format_args!(
            "arc_class_new: the threading of {name:?} is {threading}, \
             which is neither ARC_CONFINED nor ARC_ATOMIC"
        )),
    };
    let size = size_of::<Header>().saturating_add(payload_size);
    let Ok(layout) = Layout::from_size_align(size, PAYLOAD_ALIGN) else {
        fatal(format_args!(
            "arc_class_new: the payload of {name:?}, {payload_size} bytes, is too large"
        ))
    };
    let class: &CClass = Box::leak(Box::new(CClass {
        descriptor: template.renamed(name.leak()),
        shape: Shape::new(layout.pad_to_align()),
        payload_size,
        destructor,
        copier,
        previous: AtomicPtr::default(),
    }));
    let pointer = ptr::from_ref(class);
    pointer.expose_provenance();
    class.previous.store(NEWEST.swap(pointer.cast_mut(), Relaxed), Relaxed);
    pointer
}

/// Makes an object with a zeroed payload, at +1. A null class gives nil.
///
/// # Safety
/// `cls` is null or came from [`arc_class_new`].
///
/// <!--
/// cbindgen:postfix=ARC_RETURNS_RETAINED
/// -->
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arc_object_new(cls: *const CClass) -> ObjectPointer {
    // SAFETY: `arc_class_new` leaked the class, so it lasts for ever (I7).
    match unsafe { cls.as_ref() } {
        None => ptr::null_mut(),
        Some(class) if class.descriptor.is_thread_safe => class.instantiate::<true>(),
        Some(class) => class.instantiate::<false>(),
    }
}

/// The object's class, or null if `arc_object_new` did not make it.
///
/// # Safety
/// `object` is nil or a live object that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arc_object_class(object: ObjectPointer) -> *const CClass {
    // SAFETY: the caller holds the object (I2).
    let class = unsafe { ObjectRef::from_ptr(object) }.and_then(CClass::of);
    class.map_or(ptr::null(), ptr::from_ref)
}

/// The object's payload, aligned as by `malloc`, or null if `arc_object_new` did not make it.
///
/// # Safety
/// `object` is nil or a live object that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arc_object_payload(object: ObjectPointer) -> *mut c_void {
    // SAFETY: the caller holds the object (I2).
    let class = unsafe { ObjectRef::from_ptr(object) }.and_then(CClass::of);
    class.map_or(ptr::null_mut(), |_| payload(object))
}
