//! Retain, release and teardown.

use std::sync::Arc;

use super::*;
use crate::debug;
use crate::platform::slabs::live_blocks;

models! {
    fn a_moved_object_needs_no_revocation(preemptions = 3) {
        let (moved, kept) = (Node::new(), Node::new());
        let other = spawn(move || use_up(moved));
        count_and_use_up(kept);
        other.join().unwrap();
        assert_eq!((live_blocks(), crate::bias::statistics().barriers), (0, 0));
    }

    fn both_release(preemptions = 3) {
        let node = Node::new();
        share(&node, use_up);
        use_up(node);
    }

    fn both_retain_and_release(preemptions = 2) {
        let node = Node::new();
        share(&node, count_and_use_up);
        count_and_use_up(node);
    }

    fn three_release(preemptions = 1) {
        let node = Node::new();
        share(&node, use_up);
        share(&node, use_up);
        use_up(node);
    }

    /// The count is one while both threads retain, so neither may take itself for sole holder.
    fn both_retain_through_a_borrow(preemptions = 3) {
        let lent = Arc::new(Node::new());
        let borrowed = lent.clone();
        let other = spawn(move || borrowed.to_strong());
        use_up(lent.to_strong());
        let second = other.join().unwrap();
        assert_eq!(debug::retain_count(&second), 2);
    }

    /// rust-lang/rust#52031
    fn the_hook_sees_a_foreign_write(preemptions = 3) {
        let node = Node::new_with_hook(Box::new(|this| assert_eq!(this.note.get(), 7)));
        share(&node, |node| node.note.set(7));
    }

    fn the_hook_sees_the_owners_write(preemptions = 3) {
        let node = Node::new_with_hook(Box::new(|this| assert_eq!(this.note.get(), 7)));
        share(&node, drop);
        node.note.set(7);
    }

    /// The hook runs once, and whichever thread lets go last frees.
    fn the_hook_gives_self_to_another_thread(preemptions = 2) {
        drop(Node::new_with_hook(Box::new(|this| {
            share(&this.to_strong(), |kept| assert_eq!(kept.deaths.get(), 1));
        })));
    }

    fn an_association_races_a_release(preemptions = 2) {
        static KEY: AssociationKey<Node> = AssociationKey::strong();
        let (owner, value) = (Node::new(), Node::new());
        share(&owner, |owner| owner.set_associated(&KEY, value));
        use_if_there(owner.associated(&KEY));
    }
}
