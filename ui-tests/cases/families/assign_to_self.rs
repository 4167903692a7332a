use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]
impl Dog {
    fn become_other(&self, other: &'static Self) {
        self = other;
    }
}

#[ownership]
impl Dog {
    fn init(this: Allocated<Self>) -> Strong<Self> {
        Self {}
    }

    fn init_twice(this: Allocated<Self>) -> Strong<Self> {
        let _first = Self::init(this);
        Self {}
    }
}

fn main() {}
