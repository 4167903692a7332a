# AddressSanitizer and ThreadSanitizer, where there is a nightly toolchain.
source .ci/lib.sh
if ! cargo +nightly --version >/dev/null 2>&1; then
  echo "LEFT OUT: the sanitizers need a nightly toolchain"
  exit 0
fi
cargo=(cargo +nightly)
host=$(rustc +nightly --print host-tuple)
export ARC_DISABLE_CACHES=yes ARC_TEST_SCALE=0.05

build() {
  RUSTFLAGS="-Zsanitizer=$1 -Cunsafe-allow-abi-mismatch=sanitizer" \
    test_binaries --target "$host" --target-dir "target/$1-sanitizer"
}

# Leaks are valgrind's job, and some tests leak by design in a child process.
export ASAN_OPTIONS=detect_leaks=0
binaries=$(build address)
must_report 'heap-use-after-free' "$(grep planted_faults <<<"$binaries")" --ignored use_after_free
for binary in $binaries; do "$binary" --quiet; done

export TSAN_OPTIONS="suppressions=$PWD/.ci/thread-sanitizer.supp"
binaries=$(build thread)
must_report 'data race' "$(grep planted_faults <<<"$binaries")" --ignored data_race
for binary in $binaries; do "$binary" --quiet --test-threads=1; done
