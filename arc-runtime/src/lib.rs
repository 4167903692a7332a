//! Objective-C's automatic reference counting for Rust.
//!
//! [`ownership`] makes a struct a reference-counted class, with strong and zeroing weak fields.
//! [`autoreleasepool!`] opens a pool. Start with the [`prelude`].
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

#![debugger_visualizer(gdb_script_file = "../debugger/gdb.py")]
#![expect(
    clippy::cast_lossless,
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
pub mod manual;
#[cfg(all(feature = "objc-abi", target_pointer_width = "64"))]
pub mod objc_abi;
#[cfg(all(feature = "run-loop", not(target_family = "wasm")))]
pub mod run_loop;

/// Gives a struct, trait, impl or function the semantics of ARC.
///
/// | On | Effect | Arguments |
/// |---|---|---|
/// | `struct` | A class, whose fields may be `#[__strong]`, `#[__weak]`, `#[__autoreleasing]`, `#[__unsafe_unretained]`, `#[property(..)]` or `#[var]` | `atomic`, `extends = Base`, `conforms(P, ..)`, `hashable` |
/// | `trait` | A protocol, usable as `Strong<dyn Trait>` | `atomic`, `no_dyn` |
/// | `impl`, `fn` | Allocating literals, qualified `let`s, `self.field = value`, the naming rule, the handoff, the `dealloc` hook, `#[overridable]`, `#[overrides]`, `super.f()` and `#[after_init]` | |
///
/// Each also takes `crate = path`, for a renamed or re-exported runtime.
///
/// ```
/// use arc_runtime::{debug, prelude::*};
///
/// #[ownership]
/// struct Person {
///     name: String,
/// }
///
/// #[ownership]
/// impl Person {
///     // Not in the alloc, new, copy, mutableCopy or init family, so it returns +0.
///     fn named(name: &str) -> Strong<Self> {
///         Self { name: name.into() }
///     }
///
///     fn dealloc(&self) {
///         println!("{} is gone", self.name);
///     }
/// }
///
/// #[ownership]
/// fn main() {
///     autoreleasepool!({
///         let ann = Person::named("Ann");
///         // The caller is annotated, so the result was handed off and never entered the pool.
///         assert_eq!((debug::retain_count(&ann), debug::pools().pending()), (1, 0));
///     });
/// }
/// ```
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
