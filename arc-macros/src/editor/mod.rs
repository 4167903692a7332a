//! What the expansion tells the tools that read code and never run it: rust-analyzer, Clippy and
//! rustdoc. None of it changes what a program does.
//!
//! `cfg(rust_analyzer)` would draw `unexpected_cfgs` in the user's crate, so the macros look at the
//! name of the program that has loaded them.

pub(crate) mod links;

use std::sync::LazyLock;

use proc_macro2::Ident;
use syn::{Attribute, parse_quote};

use crate::context::generated;

static IS_RUST_ANALYZER: LazyLock<bool> = LazyLock::new(|| is_loaded_by("rust-analyzer"));

pub(crate) fn is_rust_analyzer() -> bool {
    *IS_RUST_ANALYZER
}

fn is_loaded_by(tool: &str) -> bool {
    let program = std::env::current_exe().unwrap_or_default();
    program.file_name().is_some_and(|name| name.to_string_lossy().starts_with(tool))
}

/// Is the expansion only to be read? Clippy also compiles, for a build script or a macro.
pub(crate) fn only_reads() -> bool {
    static ONLY_READS: LazyLock<bool> = LazyLock::new(|| {
        let only_checks = || std::env::args_os().any(|word| word == "--emit=dep-info,metadata");
        *IS_RUST_ANALYZER
            || is_loaded_by("rustdoc")
            || is_loaded_by("clippy-driver") && only_checks()
    });
    *ONLY_READS
}

/// Keeps a member out of completion, which heeds `doc(hidden)` only in other crates.
pub(crate) fn never_offered() -> Option<Attribute> {
    IS_RUST_ANALYZER.then(|| parse_quote!(#[unstable]))
}

/// A field's name, where the expansion repeats it.
///
/// For rustc it counts as the macro's own, so that an unused accessor draws no warning.
/// For rust-analyzer it stays the user's, so that a rename reaches it.
pub(crate) fn relocated(name: &Ident) -> Ident {
    let mut name = name.clone();
    if !*IS_RUST_ANALYZER {
        name.set_span(generated(name.span()));
    }
    name
}
