use super::*;

fn load_until_nil(load: impl Fn() -> Option<Strong<Node>>) {
    while let Some(node) = load() {
        assert_alive(&node);
        drop(node);
        // Two loaders that never paused could keep the object alive between them.
        std::thread::yield_now();
    }
    assert!(load().is_none());
}

/// swiftlang/swift#1454
#[test]
fn two_threads_load_a_weak_field_while_a_third_drops_the_last_owner() {
    with_fresh_domains(200, |journal| {
        let (holder, parent) = (new_node(journal), new_node(journal));
        holder.set_parent(&parent);
        race([(); 2], |()| load_until_nil(|| holder.parent()), || drop(parent));
        assert_eq!(journal.count(), 1);
        2
    });
}

#[test]
fn the_owner_loads_while_another_thread_makes_the_last_release() {
    with_fresh_domains(200, |journal| {
        let node = new_node(journal);
        let weak = node.to_weak();
        race([node], drop, || load_until_nil(|| weak.load()));
        1
    });
}

#[test]
fn threads_that_race_to_make_the_first_weak_reference_share_one_entry() {
    with_fresh_domains(200, |journal| {
        let node = new_node(journal);
        let watch = |()| assert!(Weak::ptr_eq(&node.to_weak(), &node.to_weak()));
        let mut ours = Weak::new();
        race([(); 2], watch, || ours = node.to_weak());
        assert!(Weak::ptr_eq(&ours, &node.to_weak()));
        drop(node);
        assert!(ours.is_nil());
        1
    });
}

#[test]
fn a_hot_object_is_loaded_while_it_dies() {
    alone(|| {
        let (journal, rounds) = (Journal::new(), scaled(60).max(8));
        for _ in 0..rounds {
            // Its maker has gone, so revoking needs no barrier and only cooling causes one.
            let shared = journal.clone();
            let node = on_new_thread(move || new_node(&shared));
            let weak = node.to_weak();
            (0..USES_TO_BE_HOT).for_each(|_| assert_alive(&weak.load().unwrap()));
            let ready = std::sync::Barrier::new(2);
            let work = |last: Option<Strong<Node>>| {
                assert_alive(&weak.load().unwrap());
                ready.wait();
                drop(last);
                load_until_nil(|| weak.load());
                ready.wait();
            };
            race([Some(node)], work, || work(None));
        }
        assert_eq!(journal.count(), rounds);
        assert_eq!(bias::statistics().promotions > 0, bias::is_enabled());
    });
}
