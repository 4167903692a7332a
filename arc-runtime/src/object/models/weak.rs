//! Weak entries.

use super::*;

fn load(weak: Weak<Node>) {
    use_if_there(weak.load());
    drop(weak);
}

models! {
    fn a_foreign_load_races_the_owners_last_release(preemptions = 3) {
        let node = Node::new();
        let weak = node.to_weak();
        spawn(move || load(weak));
        use_up(node);
    }

    fn the_owners_load_races_a_foreign_last_release(preemptions = 3) {
        let node = Node::new();
        let weak = node.to_weak();
        spawn(move || use_up(node));
        load(weak);
    }

    /// swiftlang/swift#1454
    fn two_loads_race_the_last_release(preemptions = 1) {
        let node = Node::new();
        let weak = std::sync::Arc::new(node.to_weak());
        let loaders = [weak.clone(), weak.clone()]
            .map(|weak| spawn(move || use_if_there(weak.load())));
        use_up(node);
        for loader in loaders {
            loader.join().unwrap();
        }
        assert!(weak.is_nil());
    }

    fn nil_is_for_good(preemptions = 2) {
        let node = Node::new();
        let weak = node.to_weak();
        spawn(move || assert!(weak.load().is_some() || weak.load().is_none()));
        use_up(node);
    }

    fn two_threads_make_the_first_weak_reference(preemptions = 2) {
        let node = Node::new();
        let copy = node.clone();
        let other = spawn(move || copy.to_weak());
        let ours = node.to_weak();
        use_up(node);
        let theirs = other.join().unwrap();
        assert!(Weak::ptr_eq(&ours, &theirs) && ours.load().is_none());
    }

    fn the_first_weak_reference_races_a_release(preemptions = 2) {
        let node = Node::new();
        share(&node, |node| {
            let weak = node.to_weak();
            use_up(node);
            load(weak);
        });
        use_up(node);
    }

    fn weak_references_are_copied_and_dropped_as_the_object_dies(preemptions = 2) {
        let node = Node::new();
        let weak = node.to_weak();
        share(&weak, |weak| drop(weak.clone()));
        drop((node, weak));
    }
}
