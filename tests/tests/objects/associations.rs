use super::*;

static STRONG: AssociationKey<Node> = AssociationKey::strong();
static OTHER: AssociationKey<Node> = AssociationKey::strong();
static WEAK: AssociationKey<Node> = AssociationKey::weak();

#[test]
fn values_are_kept_by_owner_and_key_until_replaced_or_removed() {
    let journal = Journal::new();
    let [owner, stranger] = [0, 1].map(|value| new!(Leaf { value }));
    owner.set_associated(&STRONG, Node::new(&journal, "first"));
    owner.set_associated(&OTHER, Node::new(&journal, "other"));
    assert!(stranger.associated(&STRONG).is_none() && owner.associated(&WEAK).is_none());
    owner.set_associated(&STRONG, Node::new(&journal, "second"));
    assert_eq!(
        (journal.take(), owner.associated(&STRONG).unwrap().name()),
        ("first".into(), "second")
    );
    owner.set_associated(&STRONG, None);
    assert_eq!(journal.take(), "second");
    owner.remove_all_associated();
    assert_eq!(journal.take(), "other");
    owner.set_associated(&OTHER, Node::new(&journal, "last"));
    drop(owner);
    assert_eq!(journal.take(), "last");
    assert!(new!(Leaf { value: 2 }).associated(&OTHER).is_none());
}

#[test]
fn a_weak_key_zeroes_and_a_copied_key_copies() {
    class!({
        struct Generation {
            number: u32,
        }
    });
    #[ownership]
    impl Copying for Generation {
        fn copy(&self) -> Strong<Self> {
            Self { number: self.number + 1 }
        }
    }
    static COPIED: AssociationKey<Generation> = AssociationKey::copied();
    let (owner, node) = (new!(Leaf { value: 0 }), Node::new(&Journal::new(), "node"));
    owner.set_associated(&WEAK, &node);
    owner.set_associated(&COPIED, new!(Generation { number: 1 }));
    assert!(owner.associated(&WEAK).unwrap().is_same(&node));
    drop(node);
    assert!(owner.associated(&WEAK).is_none());
    assert_eq!(owner.associated(&COPIED).unwrap().number, 2);
}

/// gnustep/libobjc2#385
#[test]
fn a_dying_value_may_set_another_on_the_same_owner() {
    thread_local!(static OWNER: std::cell::RefCell<Weak<Leaf>> =
        const { std::cell::RefCell::new(Weak::new()) });
    let (journal, owner) = (Journal::new(), new!(Leaf { value: 0 }));
    OWNER.set(owner.to_weak());
    let old = Node::new_with_hook(&journal, "old", |this| {
        OWNER
            .take()
            .load()
            .unwrap()
            .set_associated(&OTHER, Node::new(&this.witness.journal, "added"));
    });
    owner.set_associated(&STRONG, old);
    owner.set_associated(&STRONG, None);
    assert_eq!(owner.associated(&OTHER).unwrap().name(), "added");
}

#[test]
fn an_association_added_during_teardown_is_released() {
    let journal = Journal::new();
    drop(Node::new_with_hook(&journal, "owner", |this| {
        this.set_associated(&STRONG, Node::new(&this.witness.journal, "from-hook"));
    }));
    assert_eq!(journal.take(), "owner from-hook");

    let owner = new!(Leaf { value: 0 });
    let address = arc_runtime::bridge::unretained(&owner).expose_provenance();
    let value = Node::new_with_hook(&journal, "value", move |this| {
        // SAFETY: the owner is allocated until its associations have gone.
        let owner = unsafe {
            arc_runtime::bridge::borrow::<Leaf>(std::ptr::with_exposed_provenance_mut(address))
        };
        owner.unwrap().set_associated(&OTHER, Node::new(&this.witness.journal, "from-value"));
    });
    owner.set_associated(&STRONG, value);
    drop(owner);
    assert_eq!(journal.take(), "value from-value");
}

#[test]
fn reading_an_association_may_spill_its_count() {
    static ITSELF: AssociationKey<Leaf> = AssociationKey::weak();
    let owner = new!(Leaf { value: 0 });
    owner.set_associated(&ITSELF, &owner);
    let handles: Vec<_> = (0..140_000).map(|_| owner.associated(&ITSELF)).collect();
    assert_eq!(debug::retain_count(&owner), handles.len() + 1);
}

#[test]
fn a_thread_safe_owner_refuses_a_confined_value_even_as_an_id() {
    static ANY: AssociationKey<dyn Object> = AssociationKey::strong();
    static ANY_WEAK: AssociationKey<dyn Object> = AssociationKey::weak();
    let value = arc_tests::confined::Node::new(&Journal::new(), "value").to_id();
    let owner = new!(arc_tests::atomic::Leaf { value: 0 }).to_id();
    for key in [&ANY, &ANY_WEAK] {
        assert!(
            panic_message(|| owner.set_associated(key, &value))
                .starts_with("cannot associate a confined `Node`")
        );
        assert!(owner.associated(key).is_none());
    }
    assert_eq!(debug::retain_count(&value), 1);
    value.set_associated(&ANY, new!(Leaf { value: 3 }));
    assert_eq!(value.associated(&ANY).unwrap().downcast::<Leaf>().unwrap().value, 3);
}

#[test]
fn text_and_numbers_of_any_length_are_refused_as_owners() {
    static NOTE: AssociationKey<Text> = AssociationKey::strong();
    let numbers = [5, i64::MAX].map(|value| Number::new(value).to_id());
    let texts = ["5", "long enough for the heap"].map(|text| Text::new(text).to_id());
    for owner in numbers.iter().chain(&texts) {
        let message = panic_message(|| owner.set_associated(&NOTE, Text::new("note")));
        assert!(message.contains("cannot own associations, because a short one never dies"));
        assert!(owner.associated(&NOTE).is_none());
    }
}
