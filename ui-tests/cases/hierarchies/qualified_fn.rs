use arc_runtime::prelude::*;

#[ownership]
struct View;

#[ownership]
impl View {
    #[overridable]
    const fn constant(&self) {}

    #[overridable]
    unsafe fn unchecked(&self) {}

    #[overridable]
    extern "C" fn foreign(&self) {}
}

fn main() {}
