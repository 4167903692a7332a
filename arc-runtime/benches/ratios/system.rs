//! The table of ratios, with the system's allocator. An argument picks the rows that contain it.

mod suite;

fn main() {
    suite::run("the system allocator");
}
