use arc_runtime::prelude::*;

#[ownership(crate = missing)]
trait Pet {}

fn main() {}
