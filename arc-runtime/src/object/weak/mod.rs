//! Zeroing weak references.
//!
//! All weak references to an object share one `entry`, which the object's header points to and its
//! death clears. A handle or a field holds a `word` that names the entry, and C holds one in a
//! `variable`.

pub(super) mod entry;
pub(crate) mod protocol;
mod sole;
#[cfg(feature = "objc-abi")]
pub(crate) mod variable;
pub(crate) mod word;
