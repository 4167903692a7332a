# AddressSanitizer, on a nightly toolchain.
source .ci/lib.sh
cargo +nightly --version >/dev/null 2>&1 || leave_out 'a nightly toolchain'
cargo=(cargo +nightly)

# Leaks are valgrind's job, and some tests leak by design in a child process.
export ASAN_OPTIONS=detect_leaks=0
# These are slow to build, and valgrind runs them.
without=(diagnostics language model run_loop serde)
run_sanitized address use_after_free heap-use-after-free
