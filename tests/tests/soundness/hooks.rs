//! User code that runs while the runtime is in the middle of something.

use std::cell::Cell;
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

#[test]
fn an_object_kept_from_the_backlog_has_no_weak_references_and_keeps_its_associations() {
    static TAG: AssociationKey<Node> = AssociationKey::strong();
    thread_local!(static KEPT: Cell<Option<Strong<Node>>> = const { Cell::new(None) });
    let journal = Journal::new();
    let node = Node::new_with_hook(&journal, "node", |this| KEPT.set(Some(this.to_strong())));
    node.set_associated(&TAG, Node::new(&journal, "tag"));
    let watcher = node.to_weak();
    drop(buried(node, 40));

    let kept = KEPT.take().unwrap();
    assert!(watcher.load().is_none() && kept.to_weak().load().is_none());
    assert_eq!(kept.associated(&TAG).unwrap().name(), "tag");
    assert_eq!(journal.take(), "");
    drop(buried(kept, 40));
    assert_eq!(journal.take(), "node tag");
}

#[test]
fn a_copy_may_store_into_the_field_that_is_being_set_and_may_panic() {
    class!({
        struct Sheet {
            #[property(copy)]
            style: Option<Style>,
        }
    });
    class!({
        struct Style {
            sheet: Weak<Sheet>,
            panics: bool,
        }
    });
    impl Copying for Style {
        fn copy(&self) -> Strong<Self> {
            self.sheet.load().unwrap().set_style(None);
            assert!(!self.panics, "in a copy");
            new!(Style { sheet: self.sheet.clone(), panics: true })
        }
    }

    let sheet = new!(Sheet { style: None });
    sheet.set_style(new!(Style { sheet: sheet.to_weak(), panics: false }));
    let style = sheet.style().unwrap();
    assert_eq!(panic_message(|| sheet.set_style(&style)), "in a copy");
    assert!(sheet.style().is_none() && debug::retain_count(&style) == 1);
}
