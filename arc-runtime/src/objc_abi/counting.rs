//! Strong references and +0 returns.

use std::ffi::c_void;

use super::ObjectPointer;
use super::unwinding::abort_on_panic;
use crate::manual;
use crate::object::raw::RawObject;
use crate::pool::handoff::parked;

/// Adds a reference, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_retain(object: *mut c_void) -> *mut c_void {
    // SAFETY: passed on from the caller (I2, I3).
    unsafe { manual::retain(object) }
}

/// Gives up a reference. The last one deallocates the object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_release(object: *mut c_void) {
    // SAFETY: passed on from the caller (I2, I3).
    abort_on_panic("objc_release", || unsafe { manual::release(object) });
}

/// Hands a reference to the current pool, or to the end of the thread, and returns its argument.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_autorelease(object: *mut c_void) -> *mut c_void {
    // SAFETY: passed on from the caller (I2, I3).
    unsafe { manual::autorelease_at(object, None) }
}

/// Retains, then autoreleases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_retainAutorelease(object: *mut c_void) -> *mut c_void {
    // SAFETY: the pool takes the reference just made (I2).
    unsafe { objc_autorelease(manual::retain(object)) }
}

/// Retains the object, stores it, then releases the variable's old value. It is not atomic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_storeStrong(variable: *mut *mut c_void, object: *mut c_void) {
    // SAFETY: the variable owns a reference to its old value, and takes one to the new (I2).
    abort_on_panic("objc_storeStrong", || unsafe {
        if variable.read() != object {
            manual::release(variable.replace(manual::retain(object)));
        }
    });
}

/// Returns an owned object at +0. It enters the pool only if the caller does not claim it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_autoreleaseReturnValue(object: *mut c_void) -> *mut c_void {
    // SAFETY: passed on from the caller (I2, I3).
    unsafe { manual::autorelease_return_value(object) }
}

/// Returns a borrowed object at +0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_retainAutoreleaseReturnValue(object: *mut c_void) -> *mut c_void {
    // SAFETY: the offer takes the reference just made (I2).
    unsafe { manual::autorelease_return_value(manual::retain(object)) }
}

/// Takes a +0 result at +1: by claiming it if it is on offer, and by a retain if not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_retainAutoreleasedReturnValue(object: *mut c_void) -> *mut c_void {
    // SAFETY: passed on from the caller (I2, I3).
    unsafe { manual::retain_autoreleased_return_value(object) }
}

/// Another name for `objc_retainAutoreleasedReturnValue`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_claimAutoreleasedReturnValue(object: *mut c_void) -> *mut c_void {
    // SAFETY: passed on from the caller (I2, I3).
    unsafe { objc_retainAutoreleasedReturnValue(object) }
}

/// Releases a +0 result if it is on offer, and returns its argument, which may then dangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_unsafeClaimAutoreleasedReturnValue(
    object: *mut c_void,
) -> *mut c_void {
    if RawObject::from_ptr(object).is_some_and(parked::claim) {
        // SAFETY: the claim made the offered reference ours (I2).
        abort_on_panic("objc_unsafeClaimAutoreleasedReturnValue", || unsafe {
            manual::release(object);
        });
    }
    object
}

/// The whole count: zero for nil, and `SIZE_MAX` for a tagged value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arc_retain_count(object: ObjectPointer) -> usize {
    // SAFETY: passed on from the caller (I2).
    unsafe { manual::retain_count(object) }
}
