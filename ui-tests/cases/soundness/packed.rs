use arc_runtime::prelude::*;

// The raw spelling gets past the macro, as an attribute that another macro adds would.
#[ownership]
#[r#repr(packed)]
struct Packed {
    byte: u8,
}

fn main() {}
