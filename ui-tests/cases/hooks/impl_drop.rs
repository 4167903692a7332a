use arc_runtime::prelude::*;

#[ownership]
struct Dog;

impl Drop for Dog {
    fn drop(&mut self) {}
}

#[ownership]
struct Cat<T> {
    toy: T,
}

#[ownership]
impl<T: 'static> Drop for Cat<T> {
    fn drop(&mut self) {}
}

fn main() {}
