# The README's test command, then the same with every feature, then on plain atomics.
cargo test --workspace
cargo test --workspace --all-features --exclude arc-ui-tests
ARC_DISABLE_BIAS=yes cargo test -p arc-tests
