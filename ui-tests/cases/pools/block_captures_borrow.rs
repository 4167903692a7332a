use arc_runtime::prelude::*;

#[ownership]
struct Dog;

fn main() {
    autoreleasepool!({
        #[__autoreleasing]
        let dog = new!(Dog {});
        let _block = Block::<dyn Fn() -> &'static str>::new(move || dog.class_name());
    });
}

#[ownership]
fn report(#[__autoreleasing] error: &mut Option<Strong<Dog>>) -> Strong<Block<dyn Fn() -> bool>> {
    Block::new(move || error.is_some())
}
