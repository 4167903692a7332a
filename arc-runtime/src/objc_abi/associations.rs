//! Associated objects under C's keys and policies.
//!
//! C's keys are moved apart from Rust's, whose values have a known type (I7).

use std::ffi::c_void;

use super::ObjectPointer;
use super::classes::CClass;
use super::returns::offer;
use super::unwinding::abort_on_panic;
use crate::object::associations::{self, Hold};
use crate::object::reference::{Form, ObjectRef, OwnedObject, Unknown};
use crate::platform::flat::PointerWords;
use crate::platform::report::{escaped, fatal};
use crate::pool::handoff::return_address::{ReturnAddress, with_return_address};
use crate::{AssociationKey, Text};

/// The owner holds the value weakly.
pub const OBJC_ASSOCIATION_ASSIGN: usize = 0;
/// The same as `OBJC_ASSOCIATION_RETAIN`.
pub const OBJC_ASSOCIATION_RETAIN_NONATOMIC: usize = 1;
/// The same as `OBJC_ASSOCIATION_COPY`.
pub const OBJC_ASSOCIATION_COPY_NONATOMIC: usize = 3;
/// The owner retains the value.
pub const OBJC_ASSOCIATION_RETAIN: usize = 0x301;
/// The owner keeps a copy of the value.
pub const OBJC_ASSOCIATION_COPY: usize = 0x303;

/// Moves a key to where no [`AssociationKey`] can be, since Rust trusts the type of whatever it
/// finds under one (I7). No address or tagged value is among the words that would land there.
#[inline]
fn untyped(key: *const c_void) -> usize {
    let moved = key.addr() ^ (1 << 63 | 1);
    if moved >> 56 == 0 && moved.is_multiple_of(align_of::<AssociationKey<Text>>()) {
        fatal(format_args!("association key {key:p} is reserved; use the address of a static"));
    }
    moved
}

/// A copy at +1, unless the class's copier returns nil.
fn copied(object: ObjectRef) -> Option<OwnedObject> {
    if let Some(copier) = CClass::of(object).and_then(|class| class.copier) {
        // SAFETY: a copier takes a live object of its class, and returns +1 (I2).
        return unsafe { OwnedObject::from_ptr(copier(object.as_ptr())) };
    }
    if matches!(object.form(), Form::Heap(class) if !class.is_own_copy) {
        fatal(format_args!(
            "objc_setAssociatedObject cannot copy a {:?}: a copy policy takes a Text, \
             a Number, a Block, or an object of a C class that has a copier",
            object.class_name()
        ));
    }
    Some(object.retain())
}

/// Attaches a value to the owner under a key, or removes the key if the value is nil.
///
/// It aborts with a message on an unknown policy, a value that the policy cannot copy, a value for
/// a nil owner, and a confined value for a thread-safe owner.
///
/// # Safety
/// `owner` and `value` are each nil or a live object that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_setAssociatedObject(
    owner: ObjectPointer,
    key: *const c_void,
    value: ObjectPointer,
    policy: usize,
) {
    let (hold, is_copied) = match policy {
        OBJC_ASSOCIATION_ASSIGN => (Hold::Weakly, false),
        OBJC_ASSOCIATION_RETAIN | OBJC_ASSOCIATION_RETAIN_NONATOMIC => (Hold::Strongly, false),
        OBJC_ASSOCIATION_COPY | OBJC_ASSOCIATION_COPY_NONATOMIC => (Hold::Strongly, true),
        _ => fatal(format_args!("objc_setAssociatedObject: unknown policy {policy:#x}")),
    };
    // SAFETY: the caller holds both objects (I2) on a thread that may reach them (I3).
    let (owner, value) = unsafe { (ObjectRef::from_ptr(owner), ObjectRef::from_ptr(value)) };
    let Some(owner) = owner else {
        if value.is_some() {
            fatal("objc_setAssociatedObject: the owner is nil");
        }
        return;
    };
    abort_on_panic("objc_setAssociatedObject", || {
        let value = if is_copied { value.and_then(copied) } else { value.map(ObjectRef::retain) };
        let Some(value) = value else { return associations::remove(owner, untyped(key)) };
        // SAFETY: `untyped` never gives the address of an `AssociationKey` (I7).
        let stored =
            unsafe { associations::set(owner, untyped(key), value, hold, PointerWords::NULL) };
        if let Err(refusal) = stored {
            fatal(format_args!("{}, or with ARC_ATOMIC", escaped(&refusal)));
        }
    });
}

/// The value under a key, at +0, or nil.
///
/// Whatever the policy, it is returned as by `objc_retainAutoreleaseReturnValue`, so it outlasts a
/// store on another thread.
///
/// # Safety
/// `owner` is nil or a live object that this thread may use.
#[unsafe(no_mangle)]
#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    unsafe(naked)
)]
pub unsafe extern "C" fn objc_getAssociatedObject(
    owner: ObjectPointer,
    key: *const c_void,
) -> ObjectPointer {
    with_return_address!(offer_value(owner, key))
}

extern "C" fn offer_value(
    owner: Option<Unknown>,
    key: *const c_void,
    caller: ReturnAddress,
) -> ObjectPointer {
    let found = owner.and_then(|owner| associations::get(owner.get(), untyped(key)));
    offer(found.map(|(value, _)| value), caller)
}

/// Removes the values under every key, including those of Rust code.
///
/// # Safety
/// `owner` is nil or a live object that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_removeAssociatedObjects(owner: ObjectPointer) {
    // SAFETY: the caller holds the owner (I2) on a thread that may reach it (I3).
    if let Some(owner) = unsafe { ObjectRef::from_ptr(owner) } {
        abort_on_panic("objc_removeAssociatedObjects", || associations::remove_all(owner));
    }
}
