use std::rc::Rc;

use arc_runtime::__private::{Atomic, Inherited, Root};
use arc_runtime::prelude::*;

#[ownership(atomic)]
#[meddle::replace(struct Added {
    __arc_return_strong_from_new_macro_or_match_with_two_dots: Inherited<Root<Atomic>>,
    extra: Rc<u8>,
})]
struct Added;

#[ownership(atomic)]
#[meddle::replace(struct Retyped {
    __arc_return_strong_from_new_macro_or_match_with_two_dots: Inherited<Root<Atomic>>,
    value: Rc<u8>,
})]
struct Retyped {
    value: u8,
}

#[ownership]
#[meddle::replace(struct Shareable { __arc_return_strong_from_new_macro_or_match_with_two_dots: Inherited<Root<Atomic>> })]
struct Shareable;

mod false_derive {
    use meddle::replace as derive;

    #[arc_runtime::ownership]
    #[derive(pub struct Grown {
        __arc_return_strong_from_new_macro_or_match_with_two_dots:
            super::Inherited<super::Root<arc_runtime::__private::Confined>>,
        extra: String,
    })]
    pub struct Grown;
}

fn main() {}
