use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]
struct Person {
    #[__weak]
    pet: Dog,
    #[__autoreleasing]
    visitor: Dog,
}

fn main() {
    let person = new!(Person { pet: None, visitor: None });
    assert!(person.pet().is_none());
}
