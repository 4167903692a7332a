use std::ffi::c_void;
use std::ptr::null;

use arc_runtime::{bridge, objc_abi::*};

use super::*;

/// Gives `work` the only reference to an object whose hook panics.
#[track_caller]
fn assert_aborts(entry_point: &str, work: fn(*mut c_void)) {
    in_child_process(&[], move || {
        let doomed = Node::new_with_hook(&Journal::new(), "doomed", |_| panic!("one\ntwo"));
        work(bridge::retained(doomed));
    })
    .assert_fatal(&format!(r"under {entry_point}, and a panic cannot unwind into C: one\ntwo"));
}

/// # Safety
/// The caller gives up the value's reference.
unsafe fn owner_of(value: *mut c_void) -> *mut c_void {
    let owner = bridge::retained(new!(Leaf { value: 0 }));
    // SAFETY: both are alive.
    unsafe {
        objc_setAssociatedObject(owner, null(), value, OBJC_ASSOCIATION_RETAIN);
        objc_release(value);
    }
    owner
}

#[test]
fn under_a_release() {
    // SAFETY: the reference is ours.
    assert_aborts("objc_release", |object| unsafe { objc_release(object) });
}

#[test]
fn under_a_strong_store() {
    // SAFETY: the variable owns the reference.
    assert_aborts("objc_storeStrong", |mut variable| unsafe {
        objc_storeStrong(&raw mut variable, std::ptr::null_mut());
    });
}

#[test]
fn under_a_pop() {
    // SAFETY: the pool takes the reference.
    assert_aborts("objc_autoreleasePoolPop", |object| unsafe {
        let token = objc_autoreleasePoolPush();
        objc_autorelease(object);
        objc_autoreleasePoolPop(token);
    });
}

/// Written as Clang compiles it, since only those instructions claim a result.
#[test]
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn under_an_ignored_result() {
    // SAFETY: the offer takes the reference, and both calls follow the C convention.
    assert_aborts("objc_unsafeClaimAutoreleasedReturnValue", |object| unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!(
            "call {}", "mov rdi, rax", "call {}",
            sym objc_autoreleaseReturnValue, sym objc_unsafeClaimAutoreleasedReturnValue,
            in("rdi") object, clobber_abi("C"),
        );
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!(
            "bl {}", "mov x29, x29", "bl {}",
            sym objc_autoreleaseReturnValue, sym objc_unsafeClaimAutoreleasedReturnValue,
            in("x0") object, clobber_abi("C"),
        );
    });
}

#[test]
fn under_a_replaced_association() {
    // SAFETY: the owner takes the reference.
    assert_aborts("objc_setAssociatedObject", |object| unsafe {
        objc_setAssociatedObject(owner_of(object), null(), std::ptr::null_mut(), 0);
    });
}

#[test]
fn under_removed_associations() {
    // SAFETY: the owner takes the reference.
    assert_aborts("objc_removeAssociatedObjects", |object| unsafe {
        objc_removeAssociatedObjects(owner_of(object));
    });
}
