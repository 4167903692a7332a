use arc_runtime::prelude::*;

#[ownership]
struct View;

#[ownership]
impl View {
    #[overridable]
    fn generic<T>(&self, _value: T) {}

    #[overridable]
    fn opaque(&self, _value: impl Sized) {}

    #[overridable]
    async fn load(&self) {}

    #[overridable]
    fn make() {}

    #[after_init]
    fn set_up(&self, _size: u32) {}
}

#[ownership]
trait Drawable {
    #[overridable]
    fn draw(&self) {}
}

fn main() {}
