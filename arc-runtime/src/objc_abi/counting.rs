//! Strong references.
//!
//! They are those of `manual`, but that no panic leaves them and a missing pool has no call site.

use std::ffi::c_void;

use super::ObjectPointer;
use super::unwinding::abort_on_panic;
use crate::manual;
use crate::object::reference::OwnedObject;

/// Adds a reference, and returns its argument.
///
/// # Safety
/// `object` is nil or a live object that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_retain(object: *mut c_void) -> *mut c_void {
    // SAFETY: it is nil, or the caller keeps it alive (I2) on a thread that may count it (I3).
    unsafe { manual::retain(object) }
}

/// Gives up a reference. The last one deallocates the object.
///
/// # Safety
/// `object` is nil or a live object that this thread may use. The caller gives up a reference that
/// it owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_release(object: *mut c_void) {
    // SAFETY: it is nil, or the caller gives up its reference (I2) on a thread that may count it (I3).
    abort_on_panic("objc_release", || unsafe { manual::release(object) });
}

/// Hands a reference to the current pool, or to the end of the thread, and returns its argument.
///
/// # Safety
/// `object` is nil or a live object that this thread may use. The caller gives up a reference that
/// it owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_autorelease(object: *mut c_void) -> *mut c_void {
    // SAFETY: it is nil, or the caller gives up its reference (I2) on a thread that may count it (I3).
    manual::autorelease_at(unsafe { OwnedObject::from_ptr(object) }, None)
}

/// Retains, then autoreleases.
///
/// # Safety
/// `object` is nil or a live object that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_retainAutorelease(object: *mut c_void) -> *mut c_void {
    // SAFETY: the pool takes the reference just made (I2).
    unsafe { objc_autorelease(manual::retain(object)) }
}

/// Retains the object, stores it, then releases the variable's old value. It is not atomic.
///
/// # Safety
/// `object` is nil or a live object that this thread may use. `variable` is an aligned, writable
/// word that no other thread is using. It is nil, or owns a reference to an object that this thread
/// may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_storeStrong(variable: *mut *mut c_void, object: *mut c_void) {
    // SAFETY: the variable owns a reference to its old value, and takes one to the new (I2).
    abort_on_panic("objc_storeStrong", || unsafe {
        if variable.read() != object {
            manual::release(variable.replace(manual::retain(object)));
        }
    });
}

/// The whole count: zero for nil, and `SIZE_MAX` for a tagged value.
///
/// # Safety
/// `object` is nil or a live object that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arc_retain_count(object: ObjectPointer) -> usize {
    // SAFETY: it is nil, or the caller keeps it alive (I2) on a thread that may count it (I3).
    unsafe { manual::retain_count(object) }
}
