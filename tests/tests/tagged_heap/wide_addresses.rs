use super::*;
use crate::TAG;

#[test]
fn weak_references_find_their_entry_and_keep_the_tag() {
    // Later objects take the addresses of earlier ones, and must not find their entries.
    let mut earlier = Weak::<Leaf>::new();
    for value in 0..1000 {
        let leaf = new!(Leaf { value });
        let (first, second) = (leaf.to_weak(), leaf.to_weak());
        assert!(Weak::ptr_eq(&first, &second) && earlier.load().is_none());
        let loaded = Strong::as_ptr(&second.load().unwrap());
        assert_eq!((loaded, loaded.addr() & TAG), (Strong::as_ptr(&leaf), TAG));
        earlier = first;
    }
}

#[test]
fn repeated_pool_entries_stay_apart() {
    let journal = Journal::new();
    autoreleasepool!({
        let node = Node::new(&journal, "node");
        autoreleasepool!({
            (0..2000).for_each(|_| autorelease(&*node));
            let slots: usize = debug::pools().objects_per_page().iter().sum();
            assert_eq!((slots, debug::retain_count(&node)), (2000, 2001));
        });
        assert_eq!(debug::retain_count(&node), 1);
    });
    assert_eq!(journal.take(), "node");
}

#[test]
fn counts_spill_and_associations_are_found() {
    static KEY: AssociationKey<Node> = AssociationKey::strong();
    let journal = Journal::new();
    let handles = vec![Node::new(&journal, "owner"); 140_000];
    handles[0].set_associated(&KEY, Node::new(&journal, "value"));
    assert_eq!(handles[1].associated(&KEY).unwrap().name(), "value");
    assert_eq!(debug::retain_count(&handles[0]), 140_000);
    drop(handles);
    assert_eq!(journal.take(), "owner value");
}

#[test]
fn a_deep_teardown_links_whole_addresses() {
    let journal = Journal::new();
    let chain = (1..1000).fold(Node::new(&journal, "link"), |child, _| {
        let parent = Node::new(&journal, "link");
        child.set_parent(&parent);
        parent.set_child(child);
        parent
    });
    drop(chain);
    assert_eq!(journal.count(), 1000);
}
