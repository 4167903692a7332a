use arc_runtime::__private::{Atomic, Inherited, Root};
use arc_runtime::prelude::*;

type Header = Inherited<Root<Atomic>>;
type Counted = std::rc::Rc<u8>;

// Only the `Send` impl takes the first field for an `Rc`, and no check would cover that.
#[ownership(atomic)]
#[meddle::replace(struct Forged<T: Iterator> { __arc_return_strong_from_new_macro_or_match_with_two_dots: T::Item, rest: T })]
struct Forged<T: Iterator<Item = meddle::fickle!(4 Header Counted)>> {
    rest: T,
}

fn send<T: Send>() {}

fn main() {
    send::<Forged<std::iter::Empty<Counted>>>();
}
