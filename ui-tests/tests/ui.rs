//! Each file in `cases/` must fail with the text beside it. `TRYBUILD=overwrite` rewrites those.

// It goes above `#[test]`, which would not see an `ignore` that is added after it.
#[rustversion::attr(not(stable(1.95)), ignore = "the expected messages are those of Rust 1.95")]
#[test]
fn misuse_is_explained() {
    trybuild::TestCases::new().compile_fail("cases/**/*.rs");
}

#[rustversion::not(stable(1.95))]
#[test]
fn ci_does_not_skip_the_messages() {
    let is_ci = std::env::var_os("CI").is_some_and(|value| value == "true");
    assert!(!is_ci, "the compile errors need Rust 1.95, and CI leaves nothing out");
}
