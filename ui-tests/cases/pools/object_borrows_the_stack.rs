//! rust-lang/rust#116179

use arc_runtime::prelude::*;

#[ownership]
struct Holder<T> {
    value: T,
}

#[ownership]
struct Borrower<'a> {
    #[__strong]
    name: &'a str,
}

fn main() {
    let local = 1;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let _ = new!(Holder::<_> { value: &local });
        });
    });
}
