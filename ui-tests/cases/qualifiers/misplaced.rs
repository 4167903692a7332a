use arc_runtime::prelude::*;

#[ownership]
struct Dog;

#[ownership]
#[__weak]
fn returned(
    #[__strong] dog: &Dog,
    #[__autoreleasing] _not_out: Option<Strong<Dog>>,
) -> Strong<Dog> {
    let _ = (
        #[__weak]
        (dog as &Dog),
    );
    #[__weak]
    let later;
    later = 1;
    let _ = later;
    dog.to_strong()
}

fn main() {}
