use arc_runtime::prelude::*;

trait Holds {}
impl Holds for u8 {}

// The false bound switches off only the impl that would conflict with `Drop`.
#[ownership]
struct Escapes
where
    for<'a> meddle::fickle!(4 u8 bool): Holds;

// It could keep `self`.
impl Drop for Escapes {
    fn drop(&mut self) {}
}

fn main() {}
