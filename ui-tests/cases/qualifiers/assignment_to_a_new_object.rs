use arc_runtime::prelude::*;

#[ownership]
struct Counter {
    #[var]
    count: u32,
}

#[ownership]
impl Counter {
    fn new() -> Strong<Self> {
        let counter = Self { count: 0 };
        counter.count = 1;
        counter
    }
}

fn main() {}
