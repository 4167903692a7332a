use arc_runtime::prelude::*;

#[ownership]
struct Dog {
    age: u8,
}

#[ownership]
impl Dog {
    fn new() -> Strong<Self> {
        Self { age: 0 }
    }

    fn twin(other: &Self) -> Strong<Self> {
        Self { ..*other }
    }
}

fn with_no_base(fields: Fields<Dog>) -> Strong<Dog> {
    new!(Dog { ..fields })
}

#[ownership(extends = Dog)]
struct Puppy;

fn puppy() -> Strong<Puppy> {
    new!(Puppy { ..Dog::new() })
}

fn main() {}
