# The C interface reads its callers' instructions, so Clang's programs also run on aarch64.
source .ci/lib.sh
target=aarch64-unknown-linux-gnu
use_targets "$target"
need_packages clang qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu ARC_TEST_THREADING=atomic
cargo rustc -p arc-runtime --release --features objc-abi --crate-type staticlib,cdylib --target "$target"
built=$CARGO_TARGET_DIR/$target/release

run() {
  clang --target=aarch64-linux-gnu -fobjc-arc -fobjc-runtime=gnustep-1.9 -fno-objc-exceptions \
    -I arc-runtime/include "$@" -lpthread -ldl -lm -o "$built/program" && qemu-aarch64 "$built/program"
}

for level in -O0 -O2; do
  for library in "$built"/libarc_runtime.{a,so}; do
    run "$level" tests/c/client.m tests/c/client_host.c "$library" | diff -u tests/c/client.expected -
    run "$level" tests/c/scenarios/*.[cm] "$library" >/dev/null
  done
done
