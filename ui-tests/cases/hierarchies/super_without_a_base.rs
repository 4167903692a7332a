use arc_runtime::prelude::*;

#[ownership]
struct View;

#[ownership]
impl View {
    fn draw(&self) {
        super.draw();
    }
}

#[ownership]
fn free() {
    super.draw();
}

fn main() {}
