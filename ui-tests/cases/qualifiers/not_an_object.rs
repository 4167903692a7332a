use arc_runtime::prelude::*;

#[ownership]
struct Person {
    #[__strong]
    name: String,
}

#[ownership]
fn main() {
    #[__weak]
    let _count = 3_u32;
}
