use arc_runtime::prelude::*;

#[ownership]
struct Dog {
    age: u8,
}
fn off_the_heap() {
    let _ = Dog { age: 1 };
}

fn missing() {
    new!(Dog {});
}

fn not_a_literal() {
    new!(Dog::new());
}

fn not_a_class() {
    new!(String {});
}

fn main() {}
