//! Untyped objects: the header, the count, weak entries, side tables and teardown.
//!
//! SAFETY notes cite the numbered invariants of `docs/architecture.md`.

pub(crate) mod count;
pub(crate) mod descriptor;
pub(crate) mod events;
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
pub(crate) mod side_table;
pub(crate) mod tagged;
mod teardown;
pub(crate) mod weak;
