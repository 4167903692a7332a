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

fn main() {}
