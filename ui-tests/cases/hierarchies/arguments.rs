use arc_runtime::prelude::*;

#[ownership]
trait Tappable {}

#[ownership(conforms(Tappable))]
struct View;

#[ownership(hashable)]
#[derive(PartialEq, Eq)]
struct Path;

#[ownership]
impl Path {
    #[overridable]
    #[after_init]
    fn prepare(&self) {}
}

fn main() {}
