use arc_runtime::prelude::*;

struct Plain;

#[ownership]
impl Plain {
    fn dealloc(&self) {}
}

#[ownership]
struct Bag<T> {
    item: T,
}

#[ownership]
impl<T: Copy> Bag<T> {
    fn dealloc(&self) {}
}

#[ownership]
struct Dog;

impl Dog {
    fn dealloc(&self) {}
}
trait Cleanup {
    fn dealloc(&self);
}

#[ownership]
impl Cleanup for Dog {
    fn dealloc(&self) {}
}

#[ownership(dealloc)]
struct Promised;

fn main() {}
