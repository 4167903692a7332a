//! Each file in `cases/` must fail with the text beside it. `TRYBUILD=overwrite` rewrites those.

use std::io::Write;
use std::path::Path;
use std::process::Command;

fn is_ci() -> bool {
    std::env::var_os("CI").is_some_and(|value| value == "true")
}

/// The compiler quotes std's source in a message only if the `rust-src` component is installed.
fn has_std_source() -> bool {
    let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output().unwrap().stdout;
    Path::new(str::from_utf8(&sysroot).unwrap().trim()).join("lib/rustlib/src").exists()
}

fn quotes_std(case: &Path) -> bool {
    std::fs::read_to_string(case.with_extension("stderr")).is_ok_and(|text| text.contains("$RUST/"))
}

// It goes above `#[test]`, which would not see an `ignore` that is added after it.
#[rustversion::attr(not(stable(1.100)), ignore = "the expected messages are those of Rust 1.100")]
#[test]
fn misuse_is_explained() {
    let (cases, has_std_source) = (trybuild::TestCases::new(), has_std_source());
    assert!(has_std_source || !is_ci(), "CI needs the rust-src component");
    for case in glob::glob("cases/**/*.rs").unwrap().map(Result::unwrap) {
        if has_std_source || !quotes_std(&case) {
            cases.compile_fail(case);
        } else {
            writeln!(std::io::stderr(), "LEFT OUT: {} needs rust-src", case.display()).unwrap();
        }
    }
}

#[rustversion::not(stable(1.100))]
#[test]
fn ci_does_not_skip_the_messages() {
    assert!(!is_ci(), "the compile errors need Rust 1.100, and CI leaves nothing out");
}
