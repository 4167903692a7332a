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
    fn draw(&self, _scale: f64) -> String {
        String::new()
    }
}

#[ownership(extends = View)]
struct Label;

#[ownership]
impl Label {
    #[overrides]
    fn draw(&self, scale: u32) -> u32 {
        scale
    }
}

#[ownership(extends = View)]
struct Image;

#[ownership]
impl Image {
    #[overrides]
    fn draw(&self) -> String {
        String::new()
    }
}

fn main() {}
