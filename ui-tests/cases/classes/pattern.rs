use arc_runtime::prelude::*;

#[ownership]
struct Dog {
    age: u8,
}

fn age(dog: &Dog) -> u8 {
    let Dog { age } = dog;
    *age
}

fn main() {}
