use arc_runtime::prelude::*;

type Counted = std::rc::Rc<u8>;

// Only the inherent impl assumes the false bound, so a check made there would pass.
#[ownership(atomic)]
struct Shared
where
    for<'a> meddle::fickle!(3 u8 Counted): Send + Sync,
{
    counted: Counted,
}

fn main() {}
