//! Runs the Rust snippets of the manual as doctests.

#[doc = include_str!("../../docs/run-loops.md")]
mod run_loops {}
