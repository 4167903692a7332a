#![deny(deprecated, unused_must_use)]

use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]
impl Dog {
    fn init(this: Allocated<Self>) -> Strong<Self> {
        Self {}
    }
}

fn main() {
    Dog::init(Dog::alloc());
    Dog::alloc();
}
