# The limits at full size, and the object tests in a release build.
ARC_TEST_SCALE=100 cargo test --release -p arc-tests --test limits
cargo test --release -p arc-tests --test objects --test language
