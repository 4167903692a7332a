use arc_runtime::prelude::*;

#[ownership]
struct Confined;

#[ownership(atomic)]
struct Shared;

// The struct holds a confined base, and every impl takes it for an atomic one.
#[ownership(atomic, extends = meddle::fickle!(0 Shared Confined))]
struct Derived;

fn main() {}
