# The README's test command, then the suite with every feature, with none, and on plain atomics.
source .ci/lib.sh
need_packages clang

cargo test --workspace
cargo test --workspace --all-features --exclude arc-ui-tests
cargo test -p arc-tests --no-default-features
# `diagnostics` changes the paths that the C entry points take, so they also run without it.
cargo test -p arc-tests --features objc-abi --test c_interface
ARC_DISABLE_BIAS=yes cargo test -p arc-tests --features objc-abi
