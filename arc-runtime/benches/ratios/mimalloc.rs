//! The table of ratios, with mimalloc. An argument picks the rows that contain it.

mod suite;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    suite::run("mimalloc");
}
