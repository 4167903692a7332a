# `#[ownership]` on every function of some published crates adds no error and no warning.
cargo test -p arc-tests --test published_crates -- --ignored --nocapture
