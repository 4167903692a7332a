use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;

use super::*;

/// The largest count that the header holds alone.
const INLINE_MAX: usize = 1 << 17;

#[test]
fn a_revocation_loses_no_count() {
    with_fresh_domains(400, |journal| {
        count_on_two_threads(&new_node(journal));
        1
    });
}

#[test]
fn three_threads_release_at_once() {
    with_fresh_domains(200, |journal| {
        let node = new_node(journal);
        let rival = |node: Strong<Node>| assert_alive(&node.clone());
        race([node.clone(), node.clone()], rival, || drop(node));
        1
    });
}

/// rust-lang/rust#52031
#[test]
fn the_hook_sees_what_every_thread_wrote() {
    with_fresh_domains(100, |journal| {
        let writes = Arc::new(AtomicU32::new(0));
        let seen = writes.clone();
        let node = Node::new_with_hook(journal, "node", move |_| assert_eq!(seen.load(Relaxed), 2));
        let write = |node: Strong<Node>| {
            writes.fetch_add(1, Relaxed);
            assert_alive(&node.clone());
        };
        race([node.clone()], write, || write(node));
        1
    });
}

#[test]
fn spills_and_refills_race() {
    with_fresh_domains(4, |journal| {
        let node = new_node(journal);
        let swing = |()| {
            // Twice over, since each thread may also hold a share of a hot count.
            let handles = vec![node.clone(); 2 * INLINE_MAX];
            assert!(debug::side_table_count(&handles[0]) > 0);
        };
        race([()], swing, || swing(()));
        assert_eq!((debug::retain_count(&node), debug::side_table_count(&node)), (1, 0));
        1
    });
}

/// python/cpython#119999
#[test]
fn refills_race_the_last_release() {
    with_fresh_domains(4, |journal| {
        let mut ours = vec![new_node(journal); 2 * INLINE_MAX];
        let theirs = ours.split_off(INLINE_MAX);
        let rival = |handles: Vec<Strong<Node>>| assert_alive(&handles[0].clone());
        race([theirs], rival, || drop(ours));
        1
    });
}

fn assert_dies_with_its_last_handle(journal: &Journal, [first, last]: [Strong<Node>; 2]) {
    let watcher = first.to_weak();
    drop(first);
    assert_eq!(journal.count(), 0);
    drop(last);
    assert_eq!((journal.take(), watcher.is_nil()), ("node".into(), true));
}

fn two_handles(journal: &Journal) -> [Strong<Node>; 2] {
    let node = new_node(journal);
    [node.clone(), node]
}

#[test]
fn deallocation_does_not_wait_for_a_sleeping_maker() {
    alone(|| {
        let journal = Journal::new();
        let ((send, receive), (wake, sleep)) = (mpsc::channel(), mpsc::channel::<()>());
        let shared = journal.clone();
        let maker = thread::spawn(move || {
            send.send(two_handles(&shared)).unwrap();
            sleep.recv().unwrap_err();
        });
        assert_dies_with_its_last_handle(&journal, receive.recv().unwrap());
        assert_eq!(bias::statistics().barriers, usize::from(bias::is_enabled()));
        drop(wake);
        maker.join().unwrap();
    });
}

#[test]
fn deallocation_needs_no_barrier_once_the_maker_has_gone() {
    alone(|| {
        let journal = Journal::new();
        let shared = journal.clone();
        assert_dies_with_its_last_handle(&journal, on_new_thread(move || two_handles(&shared)));
        let cost = bias::statistics();
        assert_eq!((cost.domains, cost.barriers), (bias::is_enabled().into(), 0));
    });
}
