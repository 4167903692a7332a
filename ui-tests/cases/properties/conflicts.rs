use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]
struct Person {
    #[property(strong, weak)]
    a: Option<Dog>,
    #[property(assign, copy)]
    b: Option<Dog>,
    #[property(readonly, readwrite)]
    c: Dog,
    #[property(atomic)]
    d: Dog,
    #[property(readonly, setter = put)]
    e: Dog,
    #[property(nonnull)]
    f: Dog,
    #[__weak]
    #[property(retain)]
    g: Option<Dog>,
    #[property(getter)]
    h: Dog,
    #[property(strong)]
    new_pet: Dog,
    #[property(strong)]
    #[ns_returns_not_retained]
    new_toy: Dog,
    #[property(strong, retain)]
    init_value: Dog,
}

#[ownership(atomic)]
struct Shared {
    #[property(nonatomic)]
    text: Text,
}

fn main() {}
