use arc_runtime::prelude::*;

#[ownership(extends = String)]
struct Name;

fn main() {}
