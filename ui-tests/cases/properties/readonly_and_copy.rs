use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]
struct Person {
    #[property(readonly)]
    pet: Dog,
}

#[ownership]
struct Kennel {
    #[property(copy)]
    dog: Dog,
}

fn replace(person: &Person, dog: &Dog) {
    person.set_pet(dog);
}

fn main() {}
