//! What the expansion tells the tools that read code and never run it: rust-analyzer, Clippy,
//! rustdoc and `cargo check`. None of it changes what a program does.
//!
//! `cfg(rust_analyzer)` would draw `unexpected_cfgs` in the user's crate, so the macros look at the
//! name of the program that has loaded them.

pub(crate) mod links;

use std::ffi::OsString;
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
        *IS_RUST_ANALYZER
            || is_loaded_by("rustdoc")
            || is_loaded_by("clippy-driver") && emits_no_code(std::env::args_os())
    });
    *ONLY_READS
}

/// Is this `cargo check`? Then the expansion may leave out code that is only there to run, so long as
/// it refuses the same programs.
///
/// Miri and other drivers are given the same arguments and do run the code, so the name matters too.
pub(crate) fn only_checks() -> bool {
    static ONLY_CHECKS: LazyLock<bool> = LazyLock::new(|| {
        let program = std::env::current_exe().unwrap_or_default();
        program.file_stem().is_some_and(|name| name == "rustc")
            && emits_no_code(std::env::args_os())
    });
    *ONLY_CHECKS
}

/// Do these arguments ask for metadata alone? Several `--emit`s add up, as when `RUSTFLAGS` has one,
/// and `cargo expand` is a check that prints the expansion.
fn emits_no_code(arguments: impl Iterator<Item = OsString>) -> bool {
    let names_output = |word: &OsString| {
        let word = word.to_string_lossy();
        word.starts_with("--emit") || word.contains("unpretty=")
    };
    arguments.filter(names_output).eq(["--emit=dep-info,metadata"])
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_check_emits_no_code() {
        let is_check = |line: &str| emits_no_code(line.split(' ').map(OsString::from));
        assert!(is_check("rustc main.rs --emit=dep-info,metadata -C debuginfo=2"));
        for other in [
            "rustc main.rs",
            "rustc --emit=dep-info,metadata,link",
            "rustc --emit=dep-info,metadata --emit asm",
            "rustc --emit=dep-info,metadata -Zunpretty=expanded",
        ] {
            assert!(!is_check(other), "{other}");
        }
    }
}
