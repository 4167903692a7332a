use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]
struct Person {
    age: u32,
    #[__strong]
    pet: Dog,
    #[__unsafe_unretained]
    stray: Option<Dog>,
}

#[ownership]
impl Person {
    fn change(&self, dog: Option<&Dog>) {
        self.age = 1;
        self.set_pet(None);
        self.set_pet(dog);
    }

    fn read(&self) {
        self.stray();
    }

    fn through_weak(person: Weak<Self>) -> u32 {
        person.age
    }
}

#[ownership]
fn fill(#[__autoreleasing] _out: &mut Option<Strong<Dog>>) {}

fn write_back(mut weak: Weak<Dog>) {
    fill(&mut weak);
}

fn main() {}
