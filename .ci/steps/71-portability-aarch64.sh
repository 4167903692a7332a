# The suite on aarch64, under emulation.
source .ci/lib.sh
target=aarch64-unknown-linux-gnu
use_targets "$target"
need_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu ARC_TEST_RUNNER=qemu-aarch64
run_suite --target "$target"
