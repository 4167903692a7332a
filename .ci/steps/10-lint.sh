# Formatting, clippy and rustdoc, with warnings denied.
cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 || rustup component add rustfmt clippy

cargo fmt --all --check
# Test modules that a macro declares, and fixtures outside the workspace, are hidden from `cargo fmt`.
git ls-files -z 'tests/*.rs' 'ui-tests/*.rs' | xargs -0 rustfmt --edition 2024 --check
cargo clippy --workspace --all-targets -- -D warnings
cargo clippy --workspace --all-targets --all-features -- -D warnings
RUSTDOCFLAGS='-D warnings' cargo doc --workspace --all-features --no-deps
