use arc_runtime::prelude::*;

#[ownership]
trait Source {
    type Row;
}

#[ownership]
trait Editable: Source {}

fn main() {}
