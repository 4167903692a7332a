//! A check leaves out the code that reads a literal's fields. Only the plain struct is at fault.
#![deny(dead_code)]

use arc_runtime::prelude::*;

#[ownership]
struct Dog {
    pub legs: u8,
    pub(crate) age: u8,
    tricks: u8,
}

struct Bowl {
    food: u8,
}

fn main() {
    let dog = new!(Dog { legs: 4, age: 2, tricks: 0 });
    let _ = Bowl { food: dog.legs + dog.age + dog.tricks };
}
