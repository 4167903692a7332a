#![deny(deprecated, unused_must_use)]

use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]

impl Dog {
    fn new() -> Strong<Self> {
        Self {}
    }
}

#[ownership]
struct Person {
    #[__weak]
    friend: Option<Dog>,
    #[property(assign)]
    stray: Option<Dog>,
    #[__strong]
    pet: Option<Dog>,
}

#[ownership]
impl Person {
    fn meet(&self) {
        self.friend = Dog::new();
        self.stray = new!(Dog {});
        self.pet = Dog::new();
    }
}

#[ownership]
fn main() {
    #[__weak]
    let _dog = Dog::new();
    #[__unsafe_unretained]
    let _stray = Dog::new();
    #[__weak]
    let _block = Block::<dyn Fn()>::new(|| ());
    #[allow(deprecated)]
    #[__weak]
    let _allowed = Dog::new();
}

#[ownership]
fn through_wrappers(text: &Text, dog: &Dog, person: &Person) -> Option<()> {
    #[__weak]
    let _copy = text.copy();
    #[__weak]
    let _optional = Some(Dog::new())?;
    #[__weak]
    let _nil = Weak::<Dog>::new();
    #[__weak]
    let _owned_elsewhere = person.pet().or(Some(dog.to_strong()));
    None
}
