//! The same contenders on mimalloc. `ratios` starts them, for one column of its tables.

mod suite;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    suite::run();
}
