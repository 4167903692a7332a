# The suite on musl, linked statically.
source .ci/lib.sh
target=x86_64-unknown-linux-musl
use_targets "$target"

run_suite --target "$target"
