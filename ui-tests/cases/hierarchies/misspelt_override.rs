use arc_runtime::prelude::*;

#[ownership]
struct View;

#[ownership]
impl View {
    #[overridable]
    fn draw(&self, _scale: u32) -> String {
        String::new()
    }
}

#[ownership(extends = View)]
struct Button;

#[ownership]
impl Button {
    #[overrides]
    fn drow(&self, _scale: u32) -> String {
        String::new()
    }
}

fn main() {}
