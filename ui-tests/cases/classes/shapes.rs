use arc_runtime::prelude::*;

#[ownership]
struct Tuple(u8);

#[ownership]
enum Kind {
    Dog,
}

#[ownership(atomc, extends)]
#[derive(Clone)]
#[repr(packed)]
struct Dog {
    age: u8,
}

#[ownership(atomic)]
impl Dog {}

// The mistakes above are not reported again where the types are used.
fn hold(_: Strong<Tuple>, _: Weak<Kind>) {}

fn main() {
    let _ = (Tuple(1), Kind::Dog, new!(Dog { age: 1 }));
}
