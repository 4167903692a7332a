//! What the expansion tells rust-analyzer. None of it changes what the code means.
//!
//! `cfg(rust_analyzer)` would draw `unexpected_cfgs` in the user's crate, so the macros look at the
//! name of the program that has loaded them.

use std::sync::LazyLock;

use proc_macro2::Ident;
use syn::{Attribute, parse_quote};

use crate::context::generated;

static IS_RUST_ANALYZER: LazyLock<bool> = LazyLock::new(|| {
    let program = std::env::current_exe().unwrap_or_default();
    program.file_name().is_some_and(|name| name.to_string_lossy().starts_with("rust-analyzer"))
});

/// Keeps a member out of completion, which heeds `doc(hidden)` only in other crates.
pub(crate) fn never_offered() -> Option<Attribute> {
    IS_RUST_ANALYZER.then(|| parse_quote!(#[unstable]))
}

/// A field's name, where the expansion repeats it.
///
/// For rustc it counts as the macro's own, so that an unused accessor draws no warning.
/// rust-analyzer would take that for the `#[ownership]` attribute, and rename the attribute.
pub(crate) fn relocated(name: &Ident) -> Ident {
    let mut name = name.clone();
    if !*IS_RUST_ANALYZER {
        name.set_span(generated(name.span()));
    }
    name
}
