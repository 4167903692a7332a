//! Atomic objects on real threads. The tests in `linux` fork and filter system calls, so an
//! emulator or a sanitizer needs `--skip linux::`.

mod counting;
mod crossing;
mod fields;
mod hot;
#[cfg(target_os = "linux")]
mod linux;
mod racing;
mod server;
mod switches;
mod weak;

use arc_runtime::{bias, debug, prelude::*};
use arc_tests::atomic::{Leaf, Node};
use arc_tests::{CountingAllocator, Journal, in_child_process, on_new_thread, scaled};
use racing::{race, race_repeatedly, with_fresh_domains};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// More atomic retains than a thread makes before it counts an object by itself.
const USES_TO_BE_HOT: usize = 3000;

/// Runs in a process of its own, where the statistics are this test's. Shows what it reported.
fn alone(work: impl FnOnce() + Send + 'static) {
    eprint!("{}", in_child_process(&[], work).assert_success());
}

fn new_node(journal: &Journal) -> Strong<Node> {
    Node::new(journal, "node")
}

/// A node loses its name when its fields are dropped.
fn assert_alive(node: &Node) {
    assert_eq!(node.name(), "node");
}

/// Two threads count one object at once, and must leave its count as it was.
fn count_on_two_threads(node: &Node) {
    let before = debug::retain_count(node);
    let count = || assert_alive(&node.to_strong());
    race_repeatedly(|| (0..100).for_each(|_| count()), count);
    assert_eq!(debug::retain_count(node), before);
}
