use std::cell::RefCell;
use std::sync::Mutex;

use super::*;

thread_local!(static KEPT: RefCell<Option<Strong<Node>>> = const { RefCell::new(None) });
static TAG: AssociationKey<Node> = AssociationKey::strong();

#[test]
fn the_order_is_hook_then_fields_then_associations() {
    let journal = Journal::new();
    let node = Node::new_with_hook(&journal, "first-field", |this| {
        assert!(this.child().is_some() && this.associated(&TAG).is_some());
        this.witness.journal.note("hook");
    });
    node.set_associated(&TAG, Node::new(&journal, "association"));
    node.set_child(Node::new(&journal, "later-field"));
    drop(node);
    assert_eq!(journal.take(), "hook first-field later-field association");
}

/// swiftlang/swift#62191
#[test]
fn self_may_be_retained_kept_or_autoreleased_in_dealloc() {
    class!({
        struct Phoenix {
            witness: Witness,
        }
    });
    thread_local!(static RISEN: RefCell<Option<Strong<Phoenix>>> = const { RefCell::new(None) });
    #[ownership]
    impl Phoenix {
        fn dealloc(&self) {
            self.witness.journal.note("hook");
            RISEN.set(Some(self.to_strong()));
        }
    }
    let journal = Journal::new();
    drop(Node::new_with_hook(&journal, "balanced", |this| drop(vec![this.to_strong(); 140_000])));
    assert_eq!(journal.take(), "balanced");

    let phoenix = new!(Phoenix { witness: journal.witness("fields") });
    let watcher = phoenix.to_weak();
    drop(phoenix);
    let risen = RISEN.take().unwrap();
    assert_eq!(
        (journal.take(), &*risen.witness.name, debug::retain_count(&risen)),
        ("hook".into(), "fields", 1)
    );
    assert!(watcher.load().is_none() && risen.to_weak().load().is_none());
    drop(risen);
    assert_eq!(journal.take(), "fields");

    autoreleasepool!({
        drop(Node::new_with_hook(&journal, "pooled", autorelease));
        assert_eq!(journal.count(), 0);
    });
    assert_eq!(journal.take(), "pooled");
}

/// rust-lang/rust#132231
#[test]
fn a_panicking_hook_is_cleaned_up_after_and_the_pool_drains_on() {
    let (journal, mut watcher) = (Journal::new(), Weak::new());
    let message = panic_message(|| {
        autoreleasepool!({
            autorelease(&*Node::new(&journal, "first"));
            #[__autoreleasing]
            let second = Node::new_with_hook(&journal, "second", |_| panic!("in dealloc"));
            second.set_child(Node::new(&journal, "field"));
            second.set_associated(&TAG, Node::new(&journal, "association"));
            watcher = second.to_weak();
            autorelease(&*Node::new(&journal, "third"));
        });
    });
    assert_eq!(
        (message, journal.take()),
        ("in dealloc".into(), "third second field association first".into())
    );
    assert!(watcher.is_nil() && debug::pools().pending() == 0);
}

#[test]
fn many_panicking_hooks_give_the_first_panic_and_no_abort() {
    let journal = Journal::new();
    let doomed =
        |name: &'static str| Node::new_with_hook(&journal, name, move |_| panic!("{name}"));
    let parent = doomed("parent");
    parent.set_child(doomed("child"));
    parent.set_associated(&TAG, doomed("association"));
    let siblings = [parent, doomed("sibling")];
    assert_eq!(panic_message(|| drop(siblings)), "parent");
    assert_eq!(journal.take(), "parent child association sibling");
}

#[test]
fn a_hook_that_keeps_self_and_panics_frees_later() {
    let journal = Journal::new();
    let node = Node::new_with_hook(&journal, "node", |this| {
        KEPT.set(Some(this.to_strong()));
        panic!("after keeping");
    });
    assert_eq!((panic_message(|| drop(node)), journal.count()), ("after keeping".into(), 0));
    drop(KEPT.take());
    assert_eq!(journal.take(), "node");
}

class!({
    struct Link {
        #[__strong]
        next: Option<Link>,
        others: Mutex<Vec<Strong<Link>>>,
        #[__strong]
        block: Option<Block<dyn Fn() + Send + Sync>>,
    }
});

fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    on_stack_of(128 * 1024, work);
}

/// ReactiveCocoa/ReactiveCocoa#238
#[test]
#[cfg_attr(target_family = "wasm", ignore = "the stack cannot be grown")]
fn a_long_chain_dies_on_a_small_stack_whatever_links_it() {
    static NEXT: AssociationKey<Link> = AssociationKey::strong();
    let linkers: [fn(&Link, Strong<Link>); 3] = [
        |link, next| link.set_next(next),
        |link, next| link.others.lock().unwrap().push(next),
        |link, next| link.set_associated(&NEXT, next),
    ];
    for link_to in linkers {
        on_small_stack(move || {
            let new_link = || new!(Link { next: None, others: Mutex::default(), block: None });
            let mut head = new_link();
            let tail = head.to_weak();
            for _ in 0..scaled(200_000) {
                let link = new_link();
                link_to(&link, head);
                head = link;
            }
            drop(head);
            assert!(tail.is_nil());
        });
    }
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "the stack cannot be grown")]
fn a_long_chain_of_blocks_dies_on_a_small_stack() {
    on_small_stack(|| {
        let leaf = new!(Leaf { value: 0 });
        let tail = leaf.to_weak();
        let mut head = leaf.to_id();
        drop(leaf);
        for _ in 0..scaled(200_000) {
            head = Block::<dyn Fn()>::new(capture!([strong head] || ())).to_id();
        }
        drop(head);
        assert!(tail.is_nil());
    });
}

#[test]
fn hooks_of_a_deep_tree_start_in_recursion_order_and_a_panic_stops_none() {
    class!({
        struct Tree {
            number: usize,
            journal: Journal,
            #[__strong]
            left: Option<Tree>,
            #[__strong]
            right: Option<Tree>,
        }
    });
    #[ownership]
    impl Tree {
        fn dealloc(&self) {
            self.journal.note(self.number.to_string());
            assert!(self.number != 150, "deep panic");
        }
    }
    // A spine of left children, each with one right leaf, numbered in pre-order.
    let journal = Journal::new();
    let tree =
        |number, left, right| Some(new!(Tree { number, journal: journal.clone(), left, right }));
    let root =
        (0..200).rev().fold(None, |left, depth| tree(depth, left, tree(399 - depth, None, None)));
    assert_eq!(panic_message(|| drop(root)), "deep panic");
    assert_eq!(
        journal.take(),
        (0..400).map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
    );
}
