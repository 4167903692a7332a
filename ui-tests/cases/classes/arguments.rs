use arc_runtime::prelude::*;

#[ownership(atomic, atomic)]
struct Twice;

#[ownership(inherits = Twice, atomic)]
struct Unknown;

fn main() {}
