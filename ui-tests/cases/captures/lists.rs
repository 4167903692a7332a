use arc_runtime::prelude::*;

#[ownership]
struct Dog;

fn main() {
    let dog = new!(Dog {});
    let _ = capture!([wek dog] || ());
    let _ = capture!([weak dog, strong dog] || ());
    let _ = capture!([weak dog] || dog.class_name());
    let _ = capture!([strong dog] || 1, or = 2);
    let _ = capture!([weak dog.tail] || ());
    let _ = capture!([weak dog] 3);
}
