# The committed header is current, and code that Clang compiled runs, also under valgrind.
source .ci/lib.sh
need_packages clang valgrind

cbindgen_version=0.29.4
if [[ $(cbindgen --version 2>/dev/null) != "cbindgen $cbindgen_version" ]]; then
  cargo install cbindgen --version "$cbindgen_version" --locked --debug --root target/tools
  PATH=$PWD/target/tools/bin:$PATH
fi
(
  cd arc-runtime
  cbindgen --quiet src/objc_abi/mod.rs --config cbindgen.toml | diff -u include/arc_runtime.h -
) || {
  echo "arc_runtime.h is stale; arc-runtime/cbindgen.toml has the command that writes it" >&2
  exit 1
}

cargo test -p arc-tests --test c_interface_clang -- --include-ignored
