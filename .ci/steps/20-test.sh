# The README's test command, then the suite with every feature, with none, and on plain atomics.
source .ci/lib.sh
need_packages clang
need_components rust-src

cargo test --workspace
cargo test --workspace --all-features --exclude arc-ui-tests
cargo test -p arc-tests --no-default-features
# `diagnostics` changes the paths that the C entry points take, so they also run without it. Without
# debug assertions, as in a release build, handles count by what their types say.
as_released() { cargo test -p arc-tests --features objc-abi --config profile.dev.package.arc-runtime.debug-assertions=false "$@"; }
as_released --test boxed --test c_interface --test objects --test threads --test model
ARC_DISABLE_BIAS=yes as_released
