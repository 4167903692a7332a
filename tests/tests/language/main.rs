//! What the macros accept, and what it then means.
#![forbid(unsafe_code)]

mod blocks;
mod classes;
mod handoff;
mod literals;
mod ordinary_rust;
mod protocols;
mod setters;
mod tagged;
mod variables;
