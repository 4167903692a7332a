use arc_runtime::prelude::*;

#[ownership]
struct Dog;

fn in_inner_pool(work: impl FnOnce()) {
    autoreleasepool!({ work() });
}

fn main() {
    autoreleasepool!({
        let mut escaped = None;
        in_inner_pool(|| {
            #[__autoreleasing]
            let dog = new!(Dog {});
            escaped = Some(dog);
        });
        escaped.unwrap().class_name();
    });
}
