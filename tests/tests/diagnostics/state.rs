//! Cycles through `#[var]`s and the collections.

use arc_runtime::prelude::*;

use crate::{assert_contains, report_of};

#[ownership]
#[derive(Default)]
struct Node<K> {
    #[var(did_set = changed)]
    list: Vec<Id>,
    #[var]
    generic: Option<K>,
    #[property(did_set = changed)]
    next: Option<Id>,
    array: Array<dyn Object>,
    by_name: Dictionary<String, dyn Object>,
    by_key: Dictionary<K, dyn Object>,
}

impl<K> Node<K> {
    #[expect(clippy::unused_self, reason = "it is a `did_set`")]
    fn changed<Old>(&self, _: Old) {}
}

type Keyed = Node<Strong<Number>>;

#[test]
fn a_report_names_the_field() {
    let check = |field: &str, link: fn(&Keyed)| {
        let build = || {
            let node = Strong::<Keyed>::default();
            link(&node);
            node.to_weak()
        };
        let report = report_of(build, |node| {
            node.set_list(Vec::new());
            node.set_next(None);
            node.array.clear();
            node.by_name.clear();
            node.by_key.clear();
        });
        assert_contains(&report, field);
    };
    check("list", |node| node.set_list(vec![node.to_id()]));
    check("next", |node| node.set_next(node));
    check("array", |node| node.array.push(node));
    check("by_name", |node| _ = node.by_name.insert("me".into(), node));
    check("by_key", |node| _ = node.by_key.insert(Number::new(1), node));
}

#[ownership(extends = Keyed)]
#[derive(Default)]
struct Branch;

#[ownership(extends = Branch)]
#[derive(Default)]
struct Twig {
    #[var]
    own: Option<Id>,
}

#[test]
fn a_report_sees_the_fields_of_every_class_in_a_lineage() {
    let build = || {
        let [first, second, third] = [(); 3].map(|()| Strong::<Twig>::default());
        first.array.push(&second);
        second.set_own(Some(third.to_id()));
        third.by_name.insert("first".into(), &first);
        first.to_weak()
    };
    let report = report_of(build, |first| first.array.clear());
    for expected in ["3 in a cycle", "Twig.array", "Twig.own", "Twig.by_name"] {
        assert_contains(&report, expected);
    }
}

#[test]
fn a_report_lists_a_box_and_does_not_read_its_value() {
    let build = || {
        let node = Strong::<Keyed>::default();
        node.array.push(Boxed::new(vec![node.to_id()]));
        node.to_weak()
    };
    let report = report_of(build, |node| node.array.clear());
    assert_contains(&report, "2 held from outside");
    assert_contains(&report, "Boxed.value");
}

#[test]
fn an_atomic_object_is_seen_as_it_is_now_though_its_thread_has_ended() {
    use arc_tests::atomic::Node;

    let build = || {
        let make = || Node::new(&arc_tests::Journal::new(), "node");
        let node = std::thread::spawn(arc_runtime::leaks::inherit(make)).join().unwrap();
        node.set_child(&node);
        node.to_weak()
    };
    assert_contains(&report_of(build, |node| node.set_child(None)), "Node.child -> Node");
}
