use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership(atomic)]
struct Shared {
    count: std::cell::Cell<u32>,
    #[__strong]
    pet: Dog,
    #[__weak]
    anything: Option<Id>,
}

fn main() {}
