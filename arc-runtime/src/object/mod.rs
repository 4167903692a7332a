//! Untyped objects: the header, the count, weak entries, side tables and teardown.
//!
//! Each module uses only those listed before it, but for `events`, which calls the `diagnostics`
//! feature when that is on.
//!
//! | Module | Owns |
//! |---|---|
//! | `isa`, `tagged`, `erased`, `behaviour`, `descriptor`, `header` | What an object's first words mean |
//! | `side_table` | What an object has beside its header |
//! | `count` | The right to update them, and the strong count |
//! | `events` | The points at which the runtime can be watched |
//! | `reference` | The borrowed and the owned reference that all layers above pass around |
//! | `weak` | Weak entries, and the words that name them |
//! | `associations` | The objects that an object owns by key |
//! | `instance`, `teardown`, `birth`, `cyclic` | An object's type, its end and its start |
//!
//! SAFETY notes cite the numbered invariants of `docs/architecture.md`.

pub(crate) mod associations;
pub(crate) mod behaviour;
pub(crate) mod birth;
pub(crate) mod count;
pub(crate) mod cyclic;
pub(crate) mod descriptor;
pub(crate) mod erased;
pub(crate) mod events;
pub(crate) mod header;
pub(crate) mod instance;
mod isa;
#[cfg(arc_loom)]
mod models;
#[cfg(all(test, not(any(arc_loom, miri))))]
mod overflow_tests;
pub(crate) mod reference;
pub(crate) mod side_table;
pub(crate) mod tagged;
pub(crate) mod teardown;
pub(crate) mod weak;
