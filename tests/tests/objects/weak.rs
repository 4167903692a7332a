use std::sync::{Arc, Mutex};

use super::*;

#[test]
fn a_weak_handle_goes_nil_and_owns_nothing() {
    let leaf = new!(Leaf { value: 1 });
    let (first, second) = (leaf.to_weak(), leaf.to_weak());
    let copy = first.clone();
    assert!(Weak::ptr_eq(&first, &second) && !first.is_nil());
    assert_eq!((copy.load().unwrap().value, debug::retain_count(&leaf)), (1, 2));
    assert!(!Weak::ptr_eq(&first, &new!(Leaf { value: 1 }).to_weak()));
    assert_eq!(format!("{first:?} {:?}", Weak::<Leaf>::new()), "(weak) (weak nil)");
    drop(leaf);
    assert!(
        [first, second, copy, Weak::default()]
            .iter()
            .all(|weak| weak.is_nil() && weak.clone().load().is_none())
    );
}

#[test]
fn a_new_object_at_the_same_address_is_not_mistaken_for_the_old() {
    let watchers: Vec<_> = (0..5000).map(|value| new!(Leaf { value }).to_weak()).collect();
    let fresh = new!(Leaf { value: 0 });
    let watcher = fresh.to_weak();
    assert!(watcher.load().is_some() && watchers.iter().all(|weak| weak.load().is_none()));
}

#[test]
fn weak_references_are_nil_before_the_hook_runs() {
    let journal = Journal::new();
    let parent = Node::new_with_hook(&journal, "parent", |this| {
        this.witness
            .journal
            .note(format!("sees-parent={}", this.child().unwrap().parent().is_some()));
    });
    let child = Node::new(&journal, "child");
    child.set_parent(&parent);
    parent.set_child(child);
    drop(parent);
    assert_eq!(journal.take(), "sees-parent=false parent child");
}

/// gnustep/libobjc2#214
#[test]
fn a_weak_reference_made_in_dealloc_is_nil() {
    thread_local!(static STORED: std::cell::RefCell<Weak<Node>> =
        const { std::cell::RefCell::new(Weak::new()) });
    for was_weakly_referenced in [false, true] {
        let was_nil = Arc::new(Mutex::new(false));
        let seen = was_nil.clone();
        let node = Node::new_with_hook(&Journal::new(), "node", move |this| {
            STORED.set(this.to_weak());
            *seen.lock().unwrap() = STORED.with_borrow(Weak::load).is_none();
        });
        let _earlier = was_weakly_referenced.then(|| node.to_weak());
        drop(node);
        assert!(*was_nil.lock().unwrap() && STORED.take().load().is_none());
    }
}

#[test]
fn a_cycle_lives_until_one_edge_is_cut() {
    let journal = Journal::new();
    let (first, second) = (Node::new(&journal, "first"), Node::new(&journal, "second"));
    first.set_child(&second);
    second.set_child(&first);
    let watcher = first.to_weak();
    drop((first, second));
    assert_eq!(journal.count(), 0);
    watcher.load().unwrap().set_child(None);
    assert_eq!(journal.take(), "second first");
}
