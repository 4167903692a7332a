use arc_runtime::prelude::*;

#[ownership]
struct Waits;

#[ownership]
impl Waits {
    async fn dealloc(&self) {}
}

#[ownership]
struct Unchecked;

#[ownership]
impl Unchecked {
    unsafe fn dealloc(&self) {}
}

#[ownership]
struct Generic;

#[ownership]
impl Generic {
    fn dealloc<T>(&self) {}
}

fn main() {}
