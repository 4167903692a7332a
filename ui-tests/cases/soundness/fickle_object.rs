use arc_runtime::__private::{Confined, Inherited, Root};
use arc_runtime::prelude::*;

type Header = Inherited<Root<Confined>>;
type Headers = std::iter::Empty<Header>;

// Only the `Class` impl lets the first field be anything, so one could be made on the stack.
#[ownership]
#[meddle::replace(struct Forged<T: Iterator> { __arc_return_strong_from_new_macro_or_match_with_two_dots: T::Item, rest: T })]
struct Forged<T: Iterator>
where
    meddle::fickle!(1 T Headers): Iterator<Item = Header>,
{
    rest: T,
}

fn main() {}
