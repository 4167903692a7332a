use arc_runtime::prelude::*;

#[ownership]
struct Dog {
    age: u8,
}

#[ownership]
impl Dog {
    fn new() -> Self {
        Self { age: 0 }
    }
}

fn main() {}
