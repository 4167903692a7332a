# The examples that have no test of their own run to the end.
cargo run -p arc-runtime --example server --features run-loop
cargo run --example tour
