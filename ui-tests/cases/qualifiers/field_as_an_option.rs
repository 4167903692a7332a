use arc_runtime::prelude::*;

#[ownership]
struct Node {
    #[__weak]
    parent: Option<Node>,
    #[__strong]
    next: Option<Node>,
}

impl Node {
    fn is_child(&self) -> bool {
        self.parent.is_some()
    }

    fn has_grandparent(&self) -> bool {
        self.parent.unwrap().parent().is_some()
    }

    fn cut(&self) -> Option<Strong<Self>> {
        self.next.take()
    }
}

fn main() {}
