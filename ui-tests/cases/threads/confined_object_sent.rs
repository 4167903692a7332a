use arc_runtime::prelude::*;

#[ownership]
struct Dog;

fn main() {
    let dog = new!(Dog {});
    std::thread::spawn(move || drop(dog));
}
