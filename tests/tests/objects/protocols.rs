use super::*;

class!({
    trait Named {
        fn label(&self) -> String;
    }
});

class!({
    trait Delegate: Named {
        fn product(&self) -> Strong<Leaf> {
            Leaf { value: 1 }
        }
    }
});

class!({
    struct Worker {
        #[__weak]
        delegate: Option<dyn Delegate>,
        #[__strong]
        owned: Option<dyn Delegate>,
    }
});

impl Named for Node {
    fn label(&self) -> String {
        self.name().into()
    }
}

impl Delegate for Node {}

impl Named for Number {
    fn label(&self) -> String {
        self.to_string()
    }
}

impl Delegate for Number {}

#[test]
fn a_weak_delegate_goes_nil_and_a_strong_one_stays() {
    let journal = Journal::new();
    let (worker, node) =
        (new!(Worker { delegate: None, owned: None }), Node::new(&journal, "node"));
    worker.set_delegate(&node);
    worker.set_owned(worker.delegate());
    drop(node);
    assert_eq!(worker.delegate().unwrap().label(), "node");
    worker.set_owned(Number::new(7));
    assert!(worker.delegate().is_none());
    assert_eq!((journal.take(), worker.owned().unwrap().label()), ("node".into(), "7".into()));
}

#[test]
fn protocol_handles_upcast_and_downcast() {
    let node = Node::new(&Journal::new(), "node");
    let delegate: Strong<dyn Delegate> = Strong::from_ref(&*node);
    let named: Strong<dyn Named> = Strong::from_ref(&*delegate);
    let (id, watcher) = (named.to_id(), named.to_weak());
    assert!(Strong::ptr_eq(&id, &node) && watcher.load().unwrap().label() == "node");
    assert_eq!(
        (id.downcast::<Node>().unwrap().name(), debug::retain_count(&delegate)),
        ("node", 4)
    );
    assert!(delegate.downcast::<Leaf>().is_none());
    assert!(format!("{id:?}").starts_with("<Node 0x"));
}

#[test]
fn an_id_field_takes_any_object() {
    #[ownership]
    struct Holder {
        #[__strong]
        anything: Option<Id>,
    }
    let (holder, node) = (new!(Holder { anything: None }), Node::new(&Journal::new(), "node"));
    let delegate: Strong<dyn Delegate> = Strong::from_ref(&*node);
    let stores: [&dyn Fn(); 3] =
        [&|| holder.set_anything(&node), &|| holder.set_anything(&delegate), &|| {
            holder.set_anything(node.to_id());
        }];
    for store in stores {
        holder.set_anything(Text::new("other"));
        store();
        assert!(holder.anything().unwrap().is_same(&node));
    }
}

#[test]
fn a_protocol_call_is_handed_off_only_to_annotated_code() {
    #[ownership]
    fn claimed(delegate: &dyn Delegate) -> usize {
        debug::retain_count(&delegate.product())
    }
    let number = Number::new(1);
    let delegate: &dyn Delegate = &*number;
    autoreleasepool!(assert_eq!(
        (claimed(delegate), debug::retain_count(&delegate.product())),
        (1, 2)
    ));
}
