use arc_runtime::prelude::*;

#[ownership]
struct Dog {
    age: u8,
}

#[ownership]
impl Dog {
    fn join(self: Strong<Self>, pack: &mut Vec<Strong<Self>>) {
        pack.push(self);
    }
}

fn join(dog: Strong<Dog>) {
    dog.join(&mut Vec::new());
}

fn main() {}
