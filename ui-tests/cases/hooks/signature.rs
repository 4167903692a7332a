use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]
impl Dog {
    fn dealloc(&self) -> bool {
        true
    }
}

fn main() {}
