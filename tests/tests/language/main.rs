//! What the macros accept, and what it then means.
#![forbid(unsafe_code)]

mod blocks;
mod casts;
mod class_names;
mod classes;
mod conditions;
mod handoff;
mod literals;
mod ordinary_rust;
mod other_crates;
mod other_macros;
mod overriding;
mod protocols;
mod setters;
mod spellings;
mod tagged;
mod variables;
mod whole_hierarchy;
