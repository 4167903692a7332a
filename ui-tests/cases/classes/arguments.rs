use arc_runtime::prelude::*;

#[ownership(atomic, atomic)]
struct Twice;

#[ownership(inherits = Twice, atomic)]
struct Unknown;

#[ownership(conforms = Unknown)]
struct Unlisted;

#[ownership]
mod whole {}

fn main() {}
