//! The node as a confined class.

#[path = "sink.rs"]
mod sink;
#[path = "workloads.rs"]
pub(crate) mod workloads;

use arc_runtime::prelude::*;

use crate::content::Content;

type Handle = Strong<Node>;

#[ownership]
struct Node {
    content: Content,
    #[__weak]
    parent: Option<Node>,
    #[__weak]
    previous_sibling: Option<Node>,
    #[__strong]
    next_sibling: Option<Node>,
    #[__strong]
    first_child: Option<Node>,
    #[__weak]
    last_child: Option<Node>,
}

#[ownership]
impl Node {
    fn new(content: Content) -> Strong<Self> {
        Self {
            content,
            parent: None,
            previous_sibling: None,
            next_sibling: None,
            first_child: None,
            last_child: None,
        }
    }

    fn detach(&self) {
        let Some(parent) = self.parent() else { return };
        let (previous, next) = (self.previous_sibling(), self.next_sibling());
        self.parent = None;
        self.previous_sibling = None;
        self.next_sibling = None;
        match &next {
            Some(next) => next.set_previous_sibling(previous.clone()),
            None => parent.set_last_child(previous.clone()),
        }
        match previous {
            Some(previous) => previous.set_next_sibling(next),
            None => parent.set_first_child(next),
        }
    }

    /// Puts the child before one of this node's, or last.
    fn insert(&self, child: Strong<Self>, next: Option<&Strong<Self>>) {
        child.detach();
        child.set_parent(self);
        let previous;
        if let Some(next) = next {
            previous = next.previous_sibling();
            next.set_previous_sibling(&child);
            child.set_next_sibling(next);
        } else {
            previous = self.last_child();
            self.last_child = &child;
        }
        if let Some(previous) = previous {
            child.set_previous_sibling(&previous);
            previous.set_next_sibling(child);
        } else {
            self.first_child = child;
        }
    }
}
