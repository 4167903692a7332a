use arc_runtime::prelude::*;

#[ownership]
struct Dog;

fn main() {
    let dog = new!(Dog {});
    let _ = Block::<dyn Fn() + Send + Sync>::new(move || drop(dog.clone()));
}
