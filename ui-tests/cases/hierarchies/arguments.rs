use arc_runtime::prelude::*;

#[ownership]
trait Tappable {}

#[ownership(conforms(Tappable))]
struct View;

#[ownership(hashable)]
#[derive(PartialEq, Eq)]
struct Path;

fn main() {}
