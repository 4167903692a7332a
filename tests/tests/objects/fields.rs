use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::*;

#[test]
fn a_setter_takes_every_form_of_reference() {
    let journal = Journal::new();
    let (holder, node) = (Node::new(&journal, "holder"), Node::new(&journal, "node"));
    let stores: [&dyn Fn(); 4] = [
        &|| holder.set_child(&*node),
        &|| holder.set_child(&node),
        &|| holder.set_child(node.clone()),
        &|| holder.set_child(Some(node.clone())),
    ];
    for store in stores {
        store();
        assert_eq!(debug::retain_count(&node), 2);
        holder.set_child(None);
        assert_eq!(debug::retain_count(&node), 1);
    }
}

/// gnustep/libobjc2#385
#[test]
fn the_old_value_dies_after_the_store_and_may_store_again() {
    thread_local!(static HOLDER: std::cell::RefCell<Weak<Node>> =
        const { std::cell::RefCell::new(Weak::new()) });
    let journal = Journal::new();
    let holder = Node::new(&journal, "holder");
    HOLDER.set(holder.to_weak());
    holder.set_child(Node::new_with_hook(&journal, "old", |this| {
        let holder = HOLDER.take().load().unwrap();
        this.witness.journal.note(format!("sees-{}", holder.child().unwrap().name()));
        holder.set_child(Node::new(&this.witness.journal, "newest"));
    }));
    holder.set_child(holder.child());
    assert_eq!(journal.count(), 0);
    holder.set_child(Node::new(&journal, "new"));
    assert_eq!(
        (journal.take(), holder.child().unwrap().name()),
        ("sees-new new old".into(), "newest")
    );
}

#[test]
fn an_autoreleasing_field_reads_nil_once_its_pool_drains() {
    let journal = Journal::new();
    let holder = Node::new(&journal, "holder");
    autoreleasepool!({
        holder.set_draft(Node::new(&journal, "first"));
        holder.set_draft(Node::new(&journal, "second"));
        assert_eq!((holder.draft().unwrap().name(), debug::pools().pending()), ("second", 2));
    });
    assert!(holder.draft().is_none());
    assert_eq!(journal.take(), "second first");
}

#[test]
fn getters_add_no_pool_entry() {
    let journal = Journal::new();
    let (holder, node) = (Node::new(&journal, "holder"), Node::new(&journal, "node"));
    holder.set_child(&node);
    holder.set_parent(&node);
    autoreleasepool!({
        assert!(holder.child().is_some() && holder.parent().is_some());
        assert_eq!((debug::pools().pending(), debug::retain_count(&node)), (0, 2));
    });
}

class!({
    struct Counter {
        value: AtomicU32,
    }
});

#[ownership]
impl Copying for Counter {
    fn copy(&self) -> Strong<Self> {
        Self { value: self.value.load(Relaxed).into() }
    }
}

class!({
    struct Properties {
        #[property(copy)]
        copied: Option<Counter>,
        #[property(retain, readwrite, getter = current, setter = make_current)]
        renamed: Counter,
        #[property(readonly)]
        fixed: Counter,
        #[property(weak)]
        watched: Option<Counter>,
        #[property(assign)]
        assigned: Option<Counter>,
        #[__unsafe_unretained]
        never_nil: Counter,
    }
});

#[ownership]
impl Properties {
    fn new(counter: &Counter) -> Strong<Self> {
        let handle = || counter.to_strong();
        Self {
            copied: Some(handle()),
            renamed: handle(),
            fixed: handle(),
            watched: Some(handle()),
            assigned: Some(handle()),
            never_nil: handle(),
        }
    }

    fn replace_all(&self, counter: &Counter) {
        self.copied = counter;
        self.fixed = counter;
        self.watched = None;
        self.assigned = None;
    }
}

#[test]
fn properties_follow_their_attributes() {
    let [counter, other] = [1, 2].map(|value| new!(Counter { value: value.into() }));
    let properties = Properties::new(&counter);
    assert_eq!(debug::retain_count(&counter), 3);
    assert!(
        !properties.copied().unwrap().is_same(&counter)
            && properties.watched().unwrap().is_same(&counter)
    );
    // SAFETY: `counter` is held.
    assert!(unsafe { properties.assigned().unwrap().is_same(&properties.never_nil()) });

    let copy = properties.copied().unwrap();
    properties.set_copied(&copy);
    assert!(!properties.copied().unwrap().is_same(&copy));

    properties.make_current(&other);
    properties.replace_all(&other);
    other.value.store(3, Relaxed);
    let values = [properties.current(), properties.fixed(), properties.copied().unwrap()]
        .map(|counter| counter.value.load(Relaxed));
    assert_eq!((values, debug::retain_count(&counter)), ([3, 3, 2], 1));
    // SAFETY: the field is nil.
    assert!(unsafe { properties.assigned() }.is_none());
}

#[test]
fn an_unretained_parent_can_be_read_while_it_dies() {
    class!({
        struct Part {
            journal: Journal,
            #[__strong]
            inner: Option<Part>,
            #[__unsafe_unretained]
            outer: Option<Part>,
        }
    });
    #[ownership]
    impl Part {
        fn dealloc(&self) {
            // SAFETY: an outer part is allocated until its fields have gone.
            self.journal.note(unsafe { self.outer() }.map_or("outer", |_| "inner"));
        }
    }
    let journal = Journal::new();
    let outer = new!(Part { journal: journal.clone(), inner: None, outer: None });
    outer.set_inner(new!(Part {
        journal: journal.clone(),
        inner: None,
        outer: Some(outer.clone())
    }));
    drop(outer);
    assert_eq!(journal.take(), "outer inner");
}
