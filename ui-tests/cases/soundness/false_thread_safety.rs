use std::rc::Rc;

trait Local {}

// The second field lets coherence see that the blanket impl does not apply.
struct Smuggler(Rc<u8>, &'static dyn Local);

impl arc_runtime::__private::ThreadSafe for Smuggler {}

fn main() {}
