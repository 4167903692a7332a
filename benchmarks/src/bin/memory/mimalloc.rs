//! The same burst on mimalloc. `memory` starts it.

mod burst;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    burst::run(&std::env::args().skip(1).collect::<Vec<_>>());
}
