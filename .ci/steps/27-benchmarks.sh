# Each benchmark runs once, unoptimised and at a tiny size. The times mean nothing.
export ARC_BENCH_SCALE=0.01
benchmark() { cargo run --quiet -p arc-benchmarks --features objc-abi --bin "$1" -- "${@:2}"; }

# This one fails unless each program and its twin give the same checksum.
benchmark programs debug
benchmark ratios
benchmark barriers
benchmark memory
benchmark scaling
benchmark build-times
