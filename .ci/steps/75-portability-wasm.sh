# WebAssembly, under node: a library for the web, then the suite as far as it goes without threads
# and unwinding. The suite is built for WASI, since a test needs arguments and output.
source .ci/lib.sh
web=wasm32-unknown-unknown
use_cross_rust "rust-std-$web"
need_packages wasi-libc
command -v node >/dev/null || need_packages nodejs

"${cargo[@]}" build -p arc-runtime --features diagnostics --target "$web"
built=target/minimum-rust
for level in 0 3; do
  "$toolchain/bin/rustc" tests/libraries/web.rs --edition 2024 --crate-type cdylib --target "$web" \
    -Copt-level="$level" --extern "arc_runtime=$built/$web/debug/libarc_runtime.rlib" \
    -L "$built/$web/debug/deps" -L "$built/debug/deps" -o "$support/web.wasm"
  node .ci/run-web-library.mjs "$support/web.wasm"
done

libc=/usr/lib/wasm32-wasi
export CARGO_TARGET_WASM32_WASIP1_RUSTFLAGS="-L$libc -Clink-self-contained=no -Clink-arg=$libc/crt1-command.o"
export ARC_TEST_RUNNER='node --no-warnings .ci/run-wasm-tests.mjs'
without=(objc-abi c_interface run-loop run_loop threads)
run_suite -Zbuild-std=std,panic_abort --target wasm32-wasip1
