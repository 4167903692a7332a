# WebAssembly, under node: a library for the web, then the suite as far as it goes without threads
# and unwinding. The suite is built for WASI, since a test needs arguments and output.
source .ci/lib.sh
web=wasm32-unknown-unknown
use_targets "$web" wasm32-wasip1
node -e 'process.exit(parseInt(process.versions.node) < 26 ? 1 : 0)' || leave_out 'Node.js 26'

# Cargo reports each library that it built, and the compiler must find them all.
folders=$(cargo build -p arc-runtime --features diagnostics --target "$web" --message-format json-render-diagnostics |
  grep -o -E '"/[^"]*\.(rlib|rmeta|so)"' | xargs dirname | sed 's/^/-Ldependency=/')
for level in 0 3; do
  rustc tests/libraries/web.rs --edition 2024 --crate-type cdylib --target "$web" -Copt-level="$level" $folders \
    --extern "arc_runtime=$CARGO_TARGET_DIR/$web/debug/libarc_runtime.rlib" -o "$CARGO_TARGET_DIR/web.wasm"
  node .ci/run-web-library.mjs "$CARGO_TARGET_DIR/web.wasm"
done

export ARC_TEST_RUNNER='node --no-warnings .ci/run-wasm-tests.mjs'
without=(objc-abi c_interface run-loop run_loop threads)
run_suite --target wasm32-wasip1
