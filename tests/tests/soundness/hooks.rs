//! User code that runs while the runtime is in the middle of something.

use std::panic::panic_any;

use super::*;

/// A panic's payload that panics when it is dropped.
struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        panic!("in a payload");
    }
}

/// Puts `depth` owners above a node, which past 32 sends its teardown through the backlog.
fn buried(node: Strong<Node>, depth: usize) -> Strong<Node> {
    (0..depth).fold(node, |child, _| {
        let owner = Node::new(&Journal::new(), "owner");
        owner.set_child(child);
        owner
    })
}

#[test]
fn a_payload_that_panics_when_it_is_discarded_cuts_no_clean_up_short() {
    let journal = Journal::new();
    for depth in [0, 40] {
        let first = Node::new_with_hook(&journal, "first", |_| panic!("in dealloc"));
        let second = Node::new_with_hook(&journal, "second", |_| panic_any(Bomb));
        let third = Node::new_with_hook(&journal, "third", |_| panic_any(Bomb));
        first.set_child(second);
        let message = panic_message(|| {
            autoreleasepool!({
                for node in [Node::new(&journal, "last"), third, buried(first, depth)] {
                    autorelease(&*node);
                }
            });
        });
        assert_eq!((&*message, &*journal.take()), ("in dealloc", "first second third last"));
        assert_eq!(debug::pools().pending(), 0);
    }
}
