//! Objects that threads count by themselves.

use std::sync::{Barrier, mpsc};
use std::thread;

use super::*;

/// Counts the object until this thread has a slot for it, if the barrier budget allows one.
pub(crate) fn heated(node: Strong<Node>) -> Strong<Node> {
    (0..USES_TO_BE_HOT).for_each(|_| drop(node.clone()));
    node
}

fn assert_some_were_hot() {
    assert_eq!(bias::statistics().promotions > 0, bias::is_enabled());
}

#[test]
fn the_last_release_destroys_while_other_counters_sleep_or_have_ended() {
    alone(|| {
        let journal = Journal::new();
        let node = new_node(&journal);
        let watcher = node.to_weak();
        let from_an_ended_thread = on_new_thread({
            let node = node.clone();
            move || vec![heated(node); 3]
        });
        let ((send, receive), woken) = (mpsc::channel(), Barrier::new(2));
        thread::scope(|scope| {
            scope.spawn(|| {
                send.send(vec![heated(node); 4]).unwrap();
                woken.wait();
            });
            let mut handles = receive.recv().unwrap();
            handles.extend(from_an_ended_thread);
            assert_some_were_hot();
            while let Some(handle) = handles.pop() {
                assert_eq!(debug::retain_count(&handle), handles.len() + 1);
                assert!(journal.count() == 0 && !watcher.is_nil());
            }
            assert!(journal.count() == 1 && watcher.load().is_none());
            woken.wait();
        });
    });
}

#[test]
fn threads_swap_handles_to_a_hot_object_until_it_dies() {
    alone(|| {
        let journal = Journal::new();
        for round in 1..=scaled(60).max(4) {
            let (node, swapped) = (new_node(&journal), std::sync::Mutex::new(Vec::new()));
            let work = |node| {
                let node = heated(node);
                for _ in 0..200 {
                    swapped.lock().unwrap().insert(0, node.clone());
                    assert_alive(&node.clone());
                    let taken = swapped.lock().unwrap().pop();
                    assert_alive(&taken.unwrap());
                }
            };
            race([node.clone(), node.clone()], work, || work(node));
            assert_eq!(journal.count(), round);
        }
        assert_some_were_hot();
    });
}

#[test]
fn a_configuration_is_replaced_under_its_readers() {
    alone(|| {
        let (journal, rounds) = (Journal::new(), scaled(200).max(8));
        let server = new_node(&Journal::new());
        server.set_child(new_node(&journal));
        let replace = || {
            for _ in 0..rounds {
                (0..USES_TO_BE_HOT).for_each(|_| assert_alive(&server.child().unwrap()));
                server.set_child(new_node(&journal));
            }
        };
        race_repeatedly(replace, || assert_alive(&server.child().unwrap()));
        assert_eq!((journal.count(), debug::retain_count(&server.child().unwrap())), (rounds, 2));
        assert_some_were_hot();
    });
}

#[test]
fn a_weak_field_gives_only_what_it_was_set_to_while_its_targets_come_and_go() {
    alone(|| {
        let (journal, rounds) = (Journal::new(), scaled(100).max(8));
        let (session, bystander) = (new_node(&Journal::new()), Node::new(&journal, "bystander"));
        let (other_session, read) = (new_node(&Journal::new()), |session: &Node| session.parent());
        other_session.set_parent(&bystander);
        let replace = || {
            for _ in 0..rounds {
                let server = new_node(&journal);
                session.set_parent(&server);
                // Ends its bias, which the reader does only if it happens to run now.
                race([server.clone()], drop, || ());
                (0..USES_TO_BE_HOT).for_each(|_| assert!(read(&session).unwrap().is_same(&server)));
            }
        };
        race_repeatedly(replace, || {
            read(&session).inspect(|server| assert_alive(server));
            assert!(read(&other_session).unwrap().is_same(&bystander));
        });
        assert!(read(&session).is_none());
        assert_eq!((journal.count(), debug::retain_count(&bystander)), (rounds, 1));
        assert_some_were_hot();
    });
}

#[test]
fn a_dying_object_never_becomes_hot() {
    #[ownership(atomic)]
    struct Busy;

    #[ownership]
    impl Busy {
        fn dealloc(&self) {
            (0..USES_TO_BE_HOT).for_each(|_| drop(self.to_strong()));
        }
    }

    alone(|| {
        let busy = new!(Busy {});
        race([busy.clone()], drop, || ());
        drop(busy);
        assert_eq!(bias::statistics().promotions, 0);
    });
}

#[test]
fn more_hot_objects_than_slots_keep_exact_counts() {
    alone(|| {
        let journal = Journal::new();
        let nodes: Vec<_> = (0..scaled(600).max(8)).map(|_| new_node(&journal)).collect();
        let copies = |nodes: &[Strong<Node>]| -> Vec<_> {
            nodes.iter().map(|node| vec![heated(node.clone()); 2]).collect()
        };
        let [ours, theirs] = thread::scope(|scope| {
            [(); 2].map(|()| scope.spawn(|| copies(&nodes))).map(|thread| thread.join().unwrap())
        });
        assert!(nodes.iter().all(|node| debug::retain_count(node) == 5));
        let total = nodes.len();
        race([ours, theirs], drop, || drop(nodes));
        assert_eq!(journal.count(), total);
        assert_some_were_hot();
    });
}

#[test]
fn objects_that_follow_each_other_at_one_address_do_not_add_up_to_a_hot_one() {
    alone(|| {
        // Each revocation has more of the next objects born shared, and only those are voted for.
        for _ in 0..scaled(20_000) {
            let (domains, leaf) = (bias::statistics().domains, new!(Leaf { value: 0 }));
            if bias::statistics().domains > domains {
                race([leaf.clone()], drop, || ());
            }
            drop(leaf.clone());
        }
        assert_eq!(bias::statistics().promotions, 0);
    });
}

#[test]
fn objects_that_are_each_used_a_little_cost_no_barriers() {
    alone(|| {
        let (send, receive) = mpsc::sync_channel::<Vec<Strong<Leaf>>>(1);
        let consumer = thread::spawn(move || {
            for leaf in receive.into_iter().flatten() {
                assert!(leaf.to_weak().load().is_some());
            }
        });
        for _ in 0..scaled(200) {
            send.send((0..1000).map(|value| new!(Leaf { value })).collect()).unwrap();
        }
        drop(send);
        consumer.join().unwrap();
        let cost = bias::statistics();
        assert!(cost.barriers < 30, "{cost:?}");
    });
}

#[test]
fn a_box_is_shared_while_only_a_slot_counts_its_other_owner() {
    alone(|| {
        for (is_watched, unwraps) in [(false, false), (false, true), (true, false), (true, true)] {
            let mut number = AtomicBoxed::new(7);
            let _watcher = is_watched.then(|| number.to_weak());
            let heat_and_keep = || {
                (0..USES_TO_BE_HOT).for_each(|_| drop(number.clone()));
                number.clone()
            };
            let other = thread::scope(|scope| scope.spawn(heat_and_keep).join().unwrap());
            if unwraps {
                number = AtomicBoxed::try_unwrap(number).unwrap_err();
            } else {
                assert!(AtomicBoxed::get_mut(&mut number).is_none());
            }
            drop(other);
            assert_eq!(AtomicBoxed::try_unwrap(number), Ok(7));
        }
        assert_some_were_hot();
    });
}
