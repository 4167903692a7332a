//! The C interface: the `objc_*` entry points that Clang's ARC code calls, and `arc_*` functions
//! with which C makes objects. `include/arc_runtime.h` declares them all.
//!
//! Needs the feature `objc-abi`.
//!
//! They share their counts, pools, weak entries and associations with the safe handles, and take
//! the pointers of [`bridge`](crate::bridge). The symbols are those of any Objective-C runtime, so
//! this feature **must not share a process with another one**.
//!
//! ```
//! use arc_runtime::{bridge, objc_abi::*, prelude::*};
//!
//! let text = Text::new("shared between Rust and C");
//! let mut weak = std::ptr::null_mut();
//! // SAFETY: `text` is alive when it is stored, and the variable is destroyed once.
//! unsafe {
//!     objc_initWeak(&raw mut weak, bridge::unretained(&text));
//!     drop(text);
//!     assert!(objc_loadWeakRetained(&raw mut weak).is_null());
//!     objc_destroyWeak(&raw mut weak);
//! }
//! ```
//!
//! The functions' safety rules use two terms.
//!
//! - A thread *may use* any object of an atomic class, and the confined objects that it made.
//! - A *weak variable* is an aligned, writable word that is zero or has been initialised, and that
//!   only these functions read. While it names a confined object, live or dead, only that object's
//!   thread may use it.
//!
//! No panic unwinds into C: one that reaches an entry point aborts the process with its message.

mod associations;
mod classes;
mod counting;
mod locks;
mod pools;
mod returns;
mod unwinding;
mod values;
mod weak;

pub use associations::{
    OBJC_ASSOCIATION_ASSIGN, OBJC_ASSOCIATION_COPY, OBJC_ASSOCIATION_COPY_NONATOMIC,
    OBJC_ASSOCIATION_RETAIN, OBJC_ASSOCIATION_RETAIN_NONATOMIC, objc_getAssociatedObject,
    objc_removeAssociatedObjects, objc_setAssociatedObject,
};
pub use classes::{
    ARC_ATOMIC, ARC_CONFINED, CClass, Copier, Destructor, arc_class_new, arc_object_class,
    arc_object_new, arc_object_payload,
};
pub use counting::{
    arc_retain_count, objc_autorelease, objc_release, objc_retain, objc_retainAutorelease,
    objc_storeStrong,
};
pub use locks::{
    OBJC_SYNC_NOT_OWNING_THREAD_ERROR, OBJC_SYNC_SUCCESS, objc_sync_enter, objc_sync_exit,
};
pub use pools::{
    _objc_autoreleasePoolPrint, arc_pending_releases, objc_autoreleasePoolPop,
    objc_autoreleasePoolPush,
};
pub use returns::{
    objc_autoreleaseReturnValue, objc_claimAutoreleasedReturnValue,
    objc_retainAutoreleaseReturnValue, objc_retainAutoreleasedReturnValue,
    objc_unsafeClaimAutoreleasedReturnValue,
};
pub use values::{arc_is_tagged, arc_number_new, arc_number_read, arc_text_new, arc_text_read};
pub use weak::{
    objc_copyWeak, objc_destroyWeak, objc_initWeak, objc_loadWeak, objc_loadWeakRetained,
    objc_moveWeak, objc_storeWeak,
};

/// An object, or nil. The header's `arc_id`, which is `id` in Objective-C and `void *` in C.
///
/// ```
/// use arc_runtime::objc_abi::{ObjectPointer, arc_is_tagged, arc_number_new};
///
/// let seven: ObjectPointer = arc_number_new(7);
/// assert!(arc_is_tagged(seven));
/// ```
pub type ObjectPointer = *mut std::ffi::c_void;
