# AddressSanitizer.
source .ci/lib.sh

# Leaks are valgrind's job, and some tests leak by design in a child process.
export ASAN_OPTIONS=detect_leaks=0
# These are slow to build, and valgrind runs them.
without=(diagnostics language model run_loop serde)
run_sanitized address use_after_free heap-use-after-free
