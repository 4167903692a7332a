# Formatting, clippy and rustdoc, with warnings denied.
source .ci/lib.sh
need_components rustfmt clippy
# Unlike `-D warnings`, this covers Cargo's own lints.
export CARGO_BUILD_WARNINGS=deny

cargo fmt --all --check
# Test modules that a macro declares, and fixtures outside the workspace, are hidden from `cargo fmt`.
git ls-files -z 'tests/*.rs' 'ui-tests/*.rs' | xargs -0 rustfmt --edition 2024 --check
cargo clippy --workspace --all-targets
cargo clippy --workspace --all-targets --all-features
cargo doc --workspace --all-features --no-deps
