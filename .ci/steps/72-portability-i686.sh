# The suite on 32-bit x86, with the key-based thread-locals that the standard library has on Android.
source .ci/lib.sh
use_targets
# Debian's gcc-multilib would remove the aarch64 compiler.
need_packages gcc-i686-linux-gnu libc6-dev-i386-cross libc6-i386 lib32gcc-s1

export RUSTC_BOOTSTRAP=1
target=$CARGO_TARGET_DIR/i686-keys-linux-gnu.json
rustc -Zunstable-options --print target-spec-json --target i686-unknown-linux-gnu |
  sed 's/"has-thread-local": true/"has-thread-local": false/' >"$target"
grep -q '"has-thread-local": false' "$target"

export CARGO_TARGET_I686_KEYS_LINUX_GNU_LINKER=i686-linux-gnu-gcc
without=(objc-abi c_interface)
run_suite -Zbuild-std -Zjson-target-spec --target "$target"
