use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]
trait Pet {}

fn main() {
    let dog = new!(Dog {});
    dog.retain();
    dog.release();
    dog.autorelease();
    dog.retain_count();
    dog.dealloc();
    let _as_a_value = Dog::retain;
}

fn through_a_protocol(pet: Strong<dyn Pet>) {
    pet.release();
}
