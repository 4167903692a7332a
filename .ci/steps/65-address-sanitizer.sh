# AddressSanitizer, on a nightly toolchain.
source .ci/lib.sh
cargo +nightly --version >/dev/null 2>&1 || leave_out 'a nightly toolchain'
cargo=(cargo +nightly)

# Leaks are valgrind's job, and some tests leak by design in a child process.
export ASAN_OPTIONS=detect_leaks=0
run_sanitized address use_after_free heap-use-after-free
