use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]
impl Dog {
    fn retain(&self) {}
}

#[ownership]
trait Counted {
    fn retain_count(&self) -> usize;
}

#[ownership]
struct Album {
    #[__strong]
    release: Dog,
}

fn main() {}
