use arc_runtime::prelude::*;

#[ownership]
struct View;

fn share<T: Sync>() {}

fn main() {
    share::<Array<View>>();
}
