//! Untyped objects: the header, the count, weak entries, side tables and teardown.
//!
//! SAFETY notes cite the numbered invariants of `docs/architecture.md`.

pub(crate) mod access;
pub(crate) mod associations;
pub(crate) mod bias;
pub(crate) mod count;
pub(crate) mod descriptor;
mod entry;
mod entry_slab;
pub(crate) mod events;
pub(crate) mod field_lock;
mod fork;
pub(crate) mod header;
#[cfg(feature = "diagnostics")]
pub(crate) mod inspector;
mod isa;
#[cfg(arc_loom)]
mod models;
#[cfg(all(test, not(any(arc_loom, miri))))]
mod overflow_tests;
pub(crate) mod raw;
pub(crate) mod raw_weak;
mod side_table;
pub(crate) mod tagged;
mod teardown;
mod weak;
#[cfg(feature = "objc-abi")]
pub(crate) mod weak_variable;
