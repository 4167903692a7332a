use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership(atomic, extends = Dog)]
struct Puppy;

#[ownership(atomic)]
struct Cat;

#[ownership(extends = Cat)]
struct Kitten;

fn main() {}
