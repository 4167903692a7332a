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
    fn draw(&self, _scale: u32) -> String {
        String::new()
    }
}

#[ownership(extends = View)]
struct Label;

#[ownership]
impl Label {
    #[overridable]
    fn draw(&self, _scale: u32) -> String {
        String::new()
    }
}

fn main() {}
