//! `@synchronized`, on the locks that `synchronized!` takes.

use std::ffi::c_int;

use super::ObjectPointer;
use crate::object::side_table::locks::{self, Holder, ObjectLock};

/// The lock was taken or given up.
pub const OBJC_SYNC_SUCCESS: c_int = 0;
/// This thread does not hold the lock.
pub const OBJC_SYNC_NOT_OWNING_THREAD_ERROR: c_int = -1;

/// Frees what the thread still holds when it ends. Only C can leave a lock held.
struct Abandon(Holder);

impl Drop for Abandon {
    fn drop(&mut self) {
        locks::abandon(self.0);
    }
}

thread_local!(static AT_EXIT: Abandon = Abandon(locks::this_thread()));

/// Waits for the object's recursive lock, and takes it. Nil has none.
///
/// Keep the object alive until `objc_sync_exit`, or another at its address will find itself locked.
#[unsafe(no_mangle)]
pub extern "C" fn objc_sync_enter(object: ObjectPointer) -> c_int {
    if !object.is_null() {
        let _ = AT_EXIT.try_with(|_| ());
        ObjectLock::of(object.addr()).enter(locks::this_thread());
    }
    OBJC_SYNC_SUCCESS
}

/// Undoes one `objc_sync_enter` of this thread.
#[unsafe(no_mangle)]
pub extern "C" fn objc_sync_exit(object: ObjectPointer) -> c_int {
    if object.is_null() || ObjectLock::of(object.addr()).exit(locks::this_thread()) {
        OBJC_SYNC_SUCCESS
    } else {
        OBJC_SYNC_NOT_OWNING_THREAD_ERROR
    }
}
