//! Objective-C's automatic reference counting for Rust.
//!
//! It is for graphs of shared objects that point at each other, such as views, documents and their
//! delegates. [`#[ownership]`](ownership) makes a struct a *class*, whose objects live on the heap
//! and die with their last owner. A weak field does not own, and reads `None` after that. Import
//! the [`prelude`] to begin. The repository's `docs` folder has a tutorial and the manual.
//!
//! ```
//! use arc_runtime::prelude::*;
//!
//! #[ownership]
//! struct Node {
//!     #[__weak]
//!     parent: Option<Node>,
//!     #[__strong]
//!     child: Option<Node>,
//! }
//!
//! let child = new!(Node { parent: None, child: None });
//! let parent = new!(Node { parent: None, child: Some(child.clone()) });
//! child.set_parent(&parent);
//! drop(parent);
//! assert!(child.parent().is_none());
//! ```
//!
//! # What to use
//!
//! | To | Use |
//! |---|---|
//! | Define a class or a protocol, and make an object | [`#[ownership]`](ownership), [`new!`] |
//! | Own an object, as `Rc` or `Arc` does | [`Strong`]; [`Id`] or [`AtomicId`] for one of any class |
//! | Refer to an object without owning it | [`Weak`], or the unchecked [`Unretained`] |
//! | Get a handle from a reference, or cast | [`ObjectExt`], [`Upcast`] |
//! | Build a base's fields, or build in two phases | [`Fields`], [`Alloc`], [`Allocated`] |
//! | Share a value that is not a class | [`Boxed`], [`AtomicBoxed`] |
//! | Own many objects | [`Array`], [`Dictionary`] |
//! | Keep observers or a cache, without owning them | [`WeakSet`], [`WeakKeyMap`], [`WeakValueMap`] |
//! | Store a callback | [`Block`], [`capture!`] |
//! | Use a string or an integer as an object | [`Text`], [`Number`] |
//! | Copy an object | [`Copying`], [`MutableCopying`] |
//! | Attach an object to one whose class you cannot change | [`AssociationKey`] |
//! | Keep temporary objects until a block ends | [`autoreleasepool!`]; [`future`] in async code |
//! | Lock an object for several steps | [`synchronized!`] |
//! | Look at counts and pools, or at counting between threads | [`debug`], [`bias`] |
//! | Pass objects through raw pointers | [`bridge`], [`manual`] |
//!
//! # Features
//!
//! None is on by default. The crate needs the standard library: there is no `no_std` build.
//!
//! | Feature | Adds |
//! |---|---|
//! | `diagnostics` | The modules `leaks` and `trace`: tests that fail on a leak, and a log of each count |
//! | `run-loop` | The module `run_loop`: an event loop that drains a pool on each turn |
//! | `serde` | `Serialize` and `Deserialize` for classes, handles, values and collections |
//! | `objc-abi` | The module `objc_abi`: the functions that Clang's ARC code calls. Not for Apple's systems |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![debugger_visualizer(gdb_script_file = "../debugger/gdb.py")]
#![expect(
    clippy::manual_map,
    clippy::ptr_as_ptr,
    clippy::question_mark,
    clippy::redundant_pattern_matching,
    clippy::transmute_int_to_non_zero,
    reason = "what these suggest is a call in a debug build, which the counting paths avoid"
)]
#![cfg_attr(
    arc_loom,
    allow(
        dead_code,
        unfulfilled_lint_expectations,
        reason = "the stand-ins leave some of the platform unused"
    )
)]
#![expect(clippy::cast_ptr_alignment, reason = "an allocation is passed around as bytes")]

#[cfg(all(feature = "objc-abi", not(target_pointer_width = "64")))]
compile_error!("the feature `objc-abi` of arc-runtime needs a 64-bit target");
#[cfg(all(feature = "run-loop", target_family = "wasm"))]
compile_error!(
    "the feature `run-loop` of arc-runtime does not work in WebAssembly, where the host owns the \
     event loop; open a pool in each of its callbacks instead"
);

mod class;
mod collections;
#[cfg(feature = "diagnostics")]
mod diagnostics;
mod handles;
mod macros;
mod object;
mod object_ext;
mod platform;
mod pool;
#[cfg(feature = "serde")]
mod serde;
mod values;
#[cfg_attr(feature = "diagnostics", path = "diagnostics/watch.rs")]
mod watch;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;
pub mod bias;
pub mod bridge;
pub mod debug;
pub mod future;
#[cfg(not(feature = "diagnostics"))]
pub mod leaks;
pub mod manual;
#[cfg(all(feature = "objc-abi", target_pointer_width = "64"))]
pub mod objc_abi;
#[cfg(all(feature = "run-loop", not(target_family = "wasm")))]
pub mod run_loop;

#[doc = include_str!("../reference/ownership.md")]
pub use arc_macros::ownership;

/// Lets leak reports see the handles inside a struct or an enum that a class keeps in a plain
/// field.
///
/// Without the `diagnostics` feature it expands to nothing, so it needs no `cfg_attr`. For a
/// renamed runtime, add `#[inspect(crate = path)]`.
///
/// ```
/// use arc_runtime::{Inspect, prelude::*};
///
/// #[derive(Inspect)]
/// enum Content {
///     Empty,
///     Titled { title: Strong<Text> },
/// }
/// ```
pub use arc_macros::Inspect;

pub use crate::class::allocated::{Alloc, Allocated};
pub use crate::class::casts::Upcast;
pub use crate::class::{Class, Fields};
pub use crate::collections::array::{Array, ArrayIter};
pub use crate::collections::association::AssociationKey;
pub use crate::collections::dictionary::Dictionary;
pub use crate::collections::weak_iterators::WeakIter;
pub use crate::collections::weak_key_map::WeakKeyMap;
pub use crate::collections::weak_set::WeakSet;
pub use crate::collections::weak_value_map::WeakValueMap;
#[cfg(feature = "diagnostics")]
pub use crate::diagnostics::{leaks, trace};
pub use crate::handles::id::{AsObject, AtomicId, Id};
pub use crate::handles::object::Object;
pub use crate::handles::storable::Storable;
pub use crate::handles::strong::Strong;
pub use crate::handles::unretained::Unretained;
pub use crate::handles::weak::Weak;
pub use crate::object_ext::ObjectExt;
pub use crate::values::block::Block;
pub use crate::values::boxed::storage::Boxable;
pub use crate::values::boxed::{AtomicBoxed, Boxed};
pub use crate::values::copying::{Copying, MutableCopying};
pub use crate::values::number::Number;
pub use crate::values::text::Text;

/// The bounds that some signatures name, and which types meet them.
///
/// The library implements these for you. They are here to be read: this module exists only in the
/// documentation, so a program cannot import or implement them.
#[cfg(doc)]
pub mod bounds {
    pub use crate::collections::mortal::Mortal;
    pub use crate::handles::storable::IsA;
    pub use crate::values::block::IntoBlock;
    pub use crate::values::boxed::storage::CloneInto;
}

/// The macros, the handle types, and the traits whose methods they need.
pub mod prelude {
    #[doc(hidden)]
    pub use crate::__private::NoManualCounting as _;
    pub use crate::future::AutoreleasingExt as _;
    pub use crate::{
        Alloc, Allocated, Array, AssociationKey, AtomicBoxed, AtomicId, Block, Boxed, Copying,
        Dictionary, Fields, Id, MutableCopying, Number, Object, ObjectExt, Strong, Text, Upcast,
        Weak, WeakKeyMap, WeakSet, WeakValueMap, autoreleasepool, capture, new, ownership,
        synchronized,
    };
}
