use arc_runtime::prelude::*;

#[ownership]
struct Dog;

fn main() {
    let escaped;
    autoreleasepool!({
        #[__autoreleasing]
        let dog = new!(Dog {});
        escaped = dog;
    });
    escaped.class_name();
}
