//! The node on `Rc`.

#[path = "sink.rs"]
mod sink;
#[path = "workloads.rs"]
pub(crate) mod workloads;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use crate::content::Content;

type Handle = Rc<Node>;

struct Node {
    content: Content,
    parent: RefCell<Weak<Node>>,
    previous_sibling: RefCell<Weak<Node>>,
    next_sibling: RefCell<Option<Rc<Node>>>,
    first_child: RefCell<Option<Rc<Node>>>,
    last_child: RefCell<Weak<Node>>,
}

impl Node {
    fn new(content: Content) -> Rc<Self> {
        Rc::new(Self {
            content,
            parent: RefCell::default(),
            previous_sibling: RefCell::default(),
            next_sibling: RefCell::default(),
            first_child: RefCell::default(),
            last_child: RefCell::default(),
        })
    }

    fn parent(&self) -> Option<Rc<Self>> {
        self.parent.borrow().upgrade()
    }

    fn previous_sibling(&self) -> Option<Rc<Self>> {
        self.previous_sibling.borrow().upgrade()
    }

    fn next_sibling(&self) -> Option<Rc<Self>> {
        self.next_sibling.borrow().clone()
    }

    fn first_child(&self) -> Option<Rc<Self>> {
        self.first_child.borrow().clone()
    }

    fn last_child(&self) -> Option<Rc<Self>> {
        self.last_child.borrow().upgrade()
    }

    fn detach(&self) {
        let Some(parent) = self.parent.take().upgrade() else { return };
        let (previous, next) = (self.previous_sibling.take(), self.next_sibling.take());
        let forward = previous.upgrade();
        next.as_ref().map_or(&parent.last_child, |next| &next.previous_sibling).replace(previous);
        forward
            .as_ref()
            .map_or(&parent.first_child, |previous| &previous.next_sibling)
            .replace(next);
    }

    /// Puts the child before one of this node's, or last.
    fn insert(self: &Rc<Self>, child: Rc<Self>, next: Option<&Rc<Self>>) {
        child.detach();
        child.parent.replace(Rc::downgrade(self));
        let backward = next.map_or(&self.last_child, |next| &next.previous_sibling);
        let previous = backward.replace(Rc::downgrade(&child));
        let forward = previous.upgrade();
        child.previous_sibling.replace(previous);
        child.next_sibling.replace(next.cloned());
        forward
            .as_ref()
            .map_or(&self.first_child, |previous| &previous.next_sibling)
            .replace(Some(child));
    }
}
