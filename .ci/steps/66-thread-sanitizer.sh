# ThreadSanitizer. It must see the standard library's locks too, so that is built from source.
source .ci/lib.sh
need_components rust-src

# These are slow to build, and have no threads that race.
without=(language model objects serde)
# Its own record of the calls in progress has a fixed size, which a deep teardown overflows.
skipped=(--skip long_chain)
run_sanitized thread data_race 'data race' -Zbuild-std
