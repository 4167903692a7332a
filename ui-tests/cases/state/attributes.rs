use arc_runtime::prelude::*;

#[ownership]
struct Person {
    #[property(assign)]
    age: u32,
    #[var(didset = changed)]
    height: u32,
    #[var]
    #[__weak]
    friend: Option<Strong<Person>>,
    #[var(did_set)]
    weight: u32,
}

fn main() {}
