//! A look inside objects and pools. Nothing here changes a count.
//!
//! ```
//! use arc_runtime::{debug, prelude::*};
//!
//! #[ownership]
//! struct Dog;
//!
//! let dog = new!(Dog {});
//! let pack = vec![dog.clone(); 200_000];
//! assert_eq!(debug::retain_count(&dog), 200_001);
//! assert!(debug::side_table_count(&dog) > 0);
//! drop(pack);
//! assert_eq!((debug::retain_count(&dog), debug::side_table_count(&dog)), (1, 0));
//! ```

use crate::handles::id::AsObject;
use crate::handles::object::untyped;
use crate::object::count::access::Counted;
pub use crate::pool::snapshot::Pools;

/// The object's whole count, including what pools hold. For a tagged value it is `usize::MAX`.
///
/// In a `dealloc` hook it is 1, the count that teardown holds, plus any that the hook has added.
#[doc(alias = "strong_count")]
#[must_use]
pub fn retain_count<T: ?Sized + AsObject>(object: &T) -> usize {
    untyped(object.as_object()).retain_count()
}

/// The part of the count that has spilled from the header to the side table.
#[must_use]
pub fn side_table_count<T: ?Sized + AsObject>(object: &T) -> usize {
    untyped(object.as_object()).counted().map_or(0, Counted::spilled_count)
}

/// Does the value live in its pointer?
#[must_use]
pub fn is_tagged<T: ?Sized + AsObject>(object: &T) -> bool {
    untyped(object.as_object()).is_tagged()
}

/// A snapshot of this thread's pools.
#[must_use]
pub fn pools() -> Pools {
    Pools::capture()
}
