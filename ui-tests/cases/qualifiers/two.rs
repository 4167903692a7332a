use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]
struct Person {
    #[__weak]
    #[__strong]
    pet: Option<Dog>,
}

#[ownership]
fn main() {
    let dog = new!(Dog {});
    #[__strong]
    #[__strong]
    let _pet = dog;
}
