use arc_runtime::prelude::*;

#[ownership]
struct Node {
    #[__weak]
    parent: Option<Node>,
    #[__strong]
    next: Option<Node>,
}

#[ownership]
impl Node {
    fn adopt(&self, other: &Self) {
        other.parent = self;
    }

    fn init(this: Allocated<Self>, next: Strong<Self>) -> Strong<Self> {
        this.next = Some(next);
        Self { parent: None, next: None }
    }

    fn init_with_parent(memory: Allocated<Self>, parent: &Self) -> Strong<Self> {
        let this = Self { parent: None, next: None };
        this.parent = parent;
        this
    }
}

fn unannotated(node: &Node) {
    node.next = None;
}

#[ownership]
fn through_a_handle(node: Strong<Node>) {
    node.next = None;
}

fn main() {}
