# What a server meets after a long time, which is too slow for a debug build.
cargo test --release -p arc-tests --test threads -- --include-ignored --nocapture server::
