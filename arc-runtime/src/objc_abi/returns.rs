//! +0 returns: the callee's offer, and the caller's claim.
//!
//! Each entry point only adds its return address to its arguments. None may call another, which
//! would hide the real caller.

use std::ffi::c_void;

use super::unwinding::abort_on_panic;
use crate::manual;
use crate::object::reference::{ObjectRef, OwnedObject};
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

/// # Safety
/// `object` is nil or a live object that this thread may use. The caller gives up a reference that
/// it owns. The call returns to `caller`.
pub(super) unsafe extern "C" fn offer(object: *mut c_void, caller: ReturnAddress) -> *mut c_void {
    // SAFETY: the caller gives up its reference (I2, I3), and the call returns to `caller` (I13).
    unsafe {
        if let Some(object) = OwnedObject::from_ptr(object) {
            parked::offer(object, caller);
        }
    }
    object
}

/// # Safety
/// `object` is nil or a live object that this thread may use. The call returns to `caller`.
unsafe extern "C" fn retain_and_offer(object: *mut c_void, caller: ReturnAddress) -> *mut c_void {
    // SAFETY: the offer takes the reference just made (I2).
    unsafe { offer(manual::retain(object), caller) }
}

/// # Safety
/// `object` is nil or a live object that this thread may use.
unsafe extern "C" fn claim_or_retain(object: *mut c_void, caller: ReturnAddress) -> *mut c_void {
    // SAFETY: the caller vouches that the object is alive and may be counted here (I2, I3).
    let Some(result) = (unsafe { ObjectRef::from_ptr(object) }) else { return object };
    parked::claim(result, caller).unwrap_or_else(|| result.retain()).into_ptr()
}

/// # Safety
/// `object` is nil or a live object that this thread may use.
unsafe extern "C" fn claim_and_release(object: *mut c_void, caller: ReturnAddress) -> *mut c_void {
    // SAFETY: the caller vouches that the object is alive and may be counted here (I2, I3).
    let Some(result) = (unsafe { ObjectRef::from_ptr(object) }) else { return object };
    let claimed = parked::claim(result, caller);
    abort_on_panic("objc_unsafeClaimAutoreleasedReturnValue", || drop(claimed));
    object
}
