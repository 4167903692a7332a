use arc_runtime::prelude::*;

#[ownership]
struct View;

#[ownership]
impl View {
    #[overridable]
    fn draw(&self) {}
}

#[ownership(extends = View)]
struct Cell<T> {
    value: T,
}

#[ownership]
impl<T: Clone> Cell<T> {
    #[overrides]
    fn draw(&self) {}
}

#[ownership]
impl Cell<u8> {
    #[after_init]
    fn set_up(&self) {}
}

fn main() {}
