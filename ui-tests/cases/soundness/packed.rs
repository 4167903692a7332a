use arc_runtime::prelude::*;

// The raw spelling gets past the macro, as an attribute that another macro adds would.
#[ownership]
#[r#repr(packed)]
struct Packed {
    byte: u8,
}

// This leaves the header aligned, and not the field.
#[ownership]
#[r#repr(packed(8))]
struct LooselyPacked {
    byte: u8,
    wide: u128,
}

fn main() {}
