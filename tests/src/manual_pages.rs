//! Runs the Rust snippets of the README and the manual as doctests.

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/any-value.md")]
mod any_value {}

#[doc = include_str!("../../docs/classes.md")]
mod classes {}

#[cfg(feature = "diagnostics")]
#[doc = include_str!("../../docs/diagnostics.md")]
mod diagnostics {}

#[doc = include_str!("../../docs/hierarchies.md")]
mod hierarchies {}

#[doc = include_str!("../../docs/pools.md")]
mod pools {}

#[doc = include_str!("../../docs/other-macros.md")]
mod other_macros {}

#[doc = include_str!("../../docs/porting.md")]
mod porting {}

#[doc = include_str!("../../docs/protocols.md")]
mod protocols {}

#[cfg(feature = "run-loop")]
#[doc = include_str!("../../docs/run-loops.md")]
mod run_loops {}

#[cfg(feature = "serde")]
#[doc = include_str!("../../docs/serde.md")]
mod serde_page {}

#[doc = include_str!("../../docs/state.md")]
mod state {}

#[doc = include_str!("../../docs/threads.md")]
mod threads {}

#[cfg(feature = "diagnostics")]
#[doc = include_str!("../../docs/tutorial.md")]
mod tutorial {}

#[doc = include_str!("../../docs/values.md")]
mod values {}
