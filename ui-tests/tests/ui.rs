//! Each file in `cases/` must fail with the text beside it. `TRYBUILD=overwrite` rewrites those.

#[test]
#[rustversion::attr(not(stable(1.95)), ignore = "the expected messages are those of Rust 1.95")]
fn misuse_is_explained() {
    trybuild::TestCases::new().compile_fail("cases/**/*.rs");
}
