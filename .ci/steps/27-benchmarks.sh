# Each benchmark runs once, unoptimised and at a tiny size. The times mean nothing.
export ARC_BENCH_SCALE=0.01
benchmark() { cargo run --quiet -p arc-benchmarks --features objc-abi --bin "$1" -- "${@:2}"; }

benchmark ratios
benchmark scaling
benchmark build-times
