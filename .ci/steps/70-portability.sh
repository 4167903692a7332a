# The suite on aarch64 under emulation, built with the minimum Rust version; other targets compiled.
source .ci/lib.sh
emulated=aarch64-unknown-linux-gnu
compiled=(aarch64-apple-darwin x86_64-pc-windows-msvc)
unsupported=wasm32-unknown-unknown
targets=("$emulated" "${compiled[@]}" "$unsupported")
use_minimum_rust "${targets[@]/#/rust-std-}"
need_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross

features=(-p arc-runtime --features diagnostics,objc-abi,run-loop,serde)

for target in "${compiled[@]}"; do
  RUSTFLAGS='-D warnings' "${cargo[@]}" check "${features[@]}" --target "$target"
done
must_report 'needs a 64-bit target' "${cargo[@]}" check -p arc-runtime --target "$unsupported"

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu ARC_TEST_RUNNER=qemu-aarch64 ARC_TEST_SCALE=0.05
binaries=$(test_binaries --target "$emulated")
for binary in $binaries; do qemu-aarch64 "$binary" --quiet --skip linux::; done
