//! Weak variables.

use std::ffi::c_void;
use std::ptr;

use crate::manual;
use crate::object::raw::RawObject;
use crate::object::weak::variable::WeakVariable;
use crate::object::weak::word::RawWeak;

/// # Safety
/// The pointer is to an aligned word that lasts for `'a`.
#[inline(always)]
unsafe fn at<'a>(variable: *mut *mut c_void) -> &'a WeakVariable {
    // SAFETY: a `WeakVariable` is one word, which the caller vouches for (I6).
    unsafe { &*variable.cast() }
}

/// A new weak reference and the object that it names: both nil if the object is dying.
///
/// # Safety
/// `object` is nil or a live object that this thread may use.
#[inline(always)]
unsafe fn refer_to(object: *mut c_void) -> (Option<RawWeak>, *mut c_void) {
    // SAFETY: passed on from the caller (I2, I3).
    let weak = RawObject::from_ptr(object).and_then(|object| unsafe { RawWeak::new(object, None) });
    (weak, if weak.is_some() { object } else { ptr::null_mut() })
}

/// Makes a weak variable of uninitialised memory. Returns the object, or nil if it is dying.
///
/// # Safety
/// `object` is nil or a live object that this thread may use. `variable` is an aligned, writable
/// word that no other thread is using.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_initWeak(
    variable: *mut *mut c_void,
    object: *mut c_void,
) -> *mut c_void {
    // SAFETY: the variable takes the new reference (I6).
    unsafe {
        let (weak, stored) = refer_to(object);
        at(variable).initialise(weak);
        stored
    }
}

/// Stores into a weak variable, atomically. Returns the object, or nil if it is dying.
///
/// # Safety
/// `object` is nil or a live object that this thread may use. `variable` is a weak variable that
/// this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_storeWeak(
    variable: *mut *mut c_void,
    object: *mut c_void,
) -> *mut c_void {
    // SAFETY: the variable takes the new reference, and gives up the old one (I6).
    unsafe {
        let (weak, stored) = refer_to(object);
        RawWeak::destroy(at(variable).replace(weak));
        stored
    }
}

/// The variable's object at +1, or nil from the instant that it starts to die.
///
/// # Safety
/// `variable` is a weak variable that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_loadWeakRetained(variable: *mut *mut c_void) -> *mut c_void {
    // SAFETY: passed on from the caller (I3, I6).
    unsafe { at(variable).load() }.map_or(ptr::null_mut(), RawObject::as_ptr)
}

/// The variable's object, retained and autoreleased, or nil.
///
/// # Safety
/// `variable` is a weak variable that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_loadWeak(variable: *mut *mut c_void) -> *mut c_void {
    // SAFETY: the pool takes the reference that the load made (I2).
    unsafe { manual::autorelease_at(objc_loadWeakRetained(variable), None) }
}

/// Makes a weak variable of uninitialised memory, naming what the source names.
///
/// # Safety
/// `destination` is an aligned, writable word that no other thread is using. `source` is a weak
/// variable that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_copyWeak(destination: *mut *mut c_void, source: *mut *mut c_void) {
    // SAFETY: the destination takes the reference that the copy made (I6).
    unsafe { at(destination).initialise(at(source).copy()) }
}

/// Like `objc_copyWeak`, and leaves the source nil.
///
/// # Safety
/// `destination` is an aligned, writable word that no other thread is using. `source` is a weak
/// variable that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_moveWeak(destination: *mut *mut c_void, source: *mut *mut c_void) {
    // SAFETY: the destination takes the reference that the source gave up (I6).
    unsafe { at(destination).initialise(at(source).replace(None)) }
}

/// Ends a weak variable. It may race with the object's death, but not with a use of the variable.
///
/// # Safety
/// `variable` is a weak variable that this thread may use. No other thread is using it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_destroyWeak(variable: *mut *mut c_void) {
    // SAFETY: the variable gives up its reference (I6).
    unsafe {
        RawWeak::destroy(at(variable).take_unshared());
    }
}
