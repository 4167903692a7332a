use arc_runtime::prelude::*;

trait Holds {}
impl Holds for u8 {}

#[ownership]
struct Base;

// The bounds switch off the generated `Deref`, to make room for the one below.
#[ownership(extends = Base)]
struct Derived<T>
where
    for<'a> meddle::fickle!(14 u8 bool): Holds,
    meddle::fickle!(17 u8 T): Copy,
{
    text: Strong<Text>,
    other: T,
}

impl<T: Copy + 'static> std::ops::Deref for Derived<T> {
    type Target = Text;

    fn deref(&self) -> &Text {
        &self.text
    }
}

static KEY: AssociationKey<Text> = AssociationKey::strong();

// It would pass the handle's count to another object.
fn store(owner: &Base, derived: Strong<Derived<u8>>) {
    owner.set_associated(&KEY, derived);
}

fn main() {}
