//! The microbenchmarks' tables. An argument picks the rows that contain it.

mod suite;

fn main() {
    suite::run();
}
