//! Weak variables.
//!
//! Each holds one weak reference from its initialisation until it is destroyed (I6). A dying object
//! is stored as nil.

use std::ffi::c_void;
use std::ptr;

use crate::manual;
use crate::object::reference::{ObjectRef, OwnedObject};
use crate::object::weak::variable::WeakVariable;
use crate::object::weak::word::OwnedWeak;

/// A new weak reference and the object that it names: both nil if the object is dying.
#[inline(always)]
fn refer_to(object: Option<ObjectRef>) -> (Option<OwnedWeak>, *mut c_void) {
    let weak = object.map(OwnedWeak::new).filter(|weak| !weak.borrow().is_empty());
    let stored = object.filter(|_| weak.is_some()).map_or(ptr::null_mut(), ObjectRef::as_ptr);
    (weak, stored)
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
    // SAFETY: the word is the caller's, and is only initialised (I13). The object is nil, or alive
    // and usable here (I2, I3).
    let (variable, object) = unsafe { (WeakVariable::at(variable), ObjectRef::from_ptr(object)) };
    let (weak, stored) = refer_to(object);
    variable.initialise(weak);
    stored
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
    // SAFETY: the word is a weak variable that this thread may use (I3, I13). The object is nil, or
    // alive and usable here (I2).
    let (variable, object) = unsafe { (WeakVariable::at(variable), ObjectRef::from_ptr(object)) };
    let (weak, stored) = refer_to(object);
    drop(variable.replace(weak));
    stored
}

/// The variable's object at +1, or nil from the instant that it starts to die.
///
/// # Safety
/// `variable` is a weak variable that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_loadWeakRetained(variable: *mut *mut c_void) -> *mut c_void {
    // SAFETY: the caller vouches that it is a weak variable that this thread may use (I3, I13).
    unsafe { WeakVariable::at(variable) }.load().map_or(ptr::null_mut(), OwnedObject::into_ptr)
}

/// The variable's object, retained and autoreleased, or nil.
///
/// # Safety
/// `variable` is a weak variable that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_loadWeak(variable: *mut *mut c_void) -> *mut c_void {
    // SAFETY: the caller vouches that it is a weak variable that this thread may use (I3, I13).
    manual::autorelease_at(unsafe { WeakVariable::at(variable) }.load(), None)
}

/// Makes a weak variable of uninitialised memory, naming what the source names.
///
/// # Safety
/// `destination` is an aligned, writable word that no other thread is using. `source` is a weak
/// variable that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_copyWeak(destination: *mut *mut c_void, source: *mut *mut c_void) {
    // SAFETY: the source is a weak variable, and the destination is only initialised (I13).
    let (destination, source) =
        unsafe { (WeakVariable::at(destination), WeakVariable::at(source)) };
    destination.initialise(Some(source.copy()));
}

/// Like `objc_copyWeak`, and leaves the source nil.
///
/// # Safety
/// `destination` is an aligned, writable word that no other thread is using. `source` is a weak
/// variable that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_moveWeak(destination: *mut *mut c_void, source: *mut *mut c_void) {
    // SAFETY: the source is a weak variable, and the destination is only initialised (I13).
    let (destination, source) =
        unsafe { (WeakVariable::at(destination), WeakVariable::at(source)) };
    destination.initialise(Some(source.replace(None)));
}

/// Ends a weak variable. It may race with the object's death, but not with a use of the variable.
///
/// # Safety
/// `variable` is a weak variable that this thread may use. No other thread is using it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_destroyWeak(variable: *mut *mut c_void) {
    // SAFETY: it is a weak variable (I13), and the caller rules out any other use meanwhile.
    drop(unsafe { WeakVariable::at(variable).unshared() }.replace(None));
}
