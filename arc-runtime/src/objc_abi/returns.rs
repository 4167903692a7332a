//! +0 returns: the callee's offer, and the caller's claim.
//!
//! Each entry point only adds its return address to its arguments. None may call another, which
//! would hide the real caller.

use std::ffi::c_void;
use std::ptr;

use super::unwinding::abort_on_panic;
use crate::object::reference::{OwnedObject, Unknown};
use crate::pool::handoff::parked;
use crate::pool::handoff::return_address::{ReturnAddress, with_return_address};

/// Returns an owned object at +0. It enters the pool only if the caller does not claim it.
///
/// # Safety
/// `object` is nil or a live object that this thread may use. The caller gives up a reference that
/// it owns.
#[unsafe(no_mangle)]
#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    unsafe(naked)
)]
pub unsafe extern "C" fn objc_autoreleaseReturnValue(object: *mut c_void) -> *mut c_void {
    with_return_address!(offer(object))
}

/// Returns a borrowed object at +0.
///
/// # Safety
/// `object` is nil or a live object that this thread may use.
#[unsafe(no_mangle)]
#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    unsafe(naked)
)]
pub unsafe extern "C" fn objc_retainAutoreleaseReturnValue(object: *mut c_void) -> *mut c_void {
    with_return_address!(retain_and_offer(object))
}

/// Takes a +0 result at +1: by claiming it if it is on offer, and by a retain if not.
///
/// # Safety
/// `object` is nil or a live object that this thread may use.
#[unsafe(no_mangle)]
#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    unsafe(naked)
)]
pub unsafe extern "C" fn objc_retainAutoreleasedReturnValue(object: *mut c_void) -> *mut c_void {
    with_return_address!(claim_or_retain(object))
}

/// Another name for `objc_retainAutoreleasedReturnValue`.
///
/// # Safety
/// `object` is nil or a live object that this thread may use.
#[unsafe(no_mangle)]
#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    unsafe(naked)
)]
pub unsafe extern "C" fn objc_claimAutoreleasedReturnValue(object: *mut c_void) -> *mut c_void {
    with_return_address!(claim_or_retain(object))
}

/// Releases a +0 result if it is on offer, and returns its argument, which may then dangle.
///
/// # Safety
/// `object` is nil or a live object that this thread may use. It is not used afterwards unless
/// something else keeps it alive.
#[unsafe(no_mangle)]
#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    unsafe(naked)
)]
pub unsafe extern "C" fn objc_unsafeClaimAutoreleasedReturnValue(
    object: *mut c_void,
) -> *mut c_void {
    with_return_address!(claim_and_release(object))
}

#[inline(always)]
pub(super) extern "C" fn offer(object: Option<OwnedObject>, caller: ReturnAddress) -> *mut c_void {
    let Some(object) = object else { return ptr::null_mut() };
    let pointer = object.borrow().as_ptr();
    parked::offer(object, caller);
    pointer
}

extern "C" fn retain_and_offer(object: Option<Unknown>, caller: ReturnAddress) -> *mut c_void {
    offer(object.map(|object| object.get().retain_inline()), caller)
}

extern "C" fn claim_or_retain(result: Option<Unknown>, caller: ReturnAddress) -> *mut c_void {
    let Some(result) = result else { return ptr::null_mut() };
    parked::claim(result.get(), caller).unwrap_or_else(|| result.get().retain()).into_ptr()
}

/// The result may die here, and is not used afterwards.
extern "C" fn claim_and_release(result: Option<Unknown>, caller: ReturnAddress) -> *mut c_void {
    let Some(result) = result else { return ptr::null_mut() };
    let (pointer, claimed) = (result.get().as_ptr(), parked::claim(result.get(), caller));
    abort_on_panic("objc_unsafeClaimAutoreleasedReturnValue", || drop(claimed));
    pointer
}
