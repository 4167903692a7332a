# The run loop serves real loopback connections; the example checks its own counts.
cargo run -p arc-runtime --example server --features run-loop
