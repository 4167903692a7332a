//! What the checker sees inside a `Boxed`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Mutex;

use arc_runtime::leaks::{self, Inspector};
use arc_runtime::{Inspect, prelude::*};

use crate::{assert_contains, report_of};

type Shared<T> = Strong<Boxed<RefCell<T>>>;
type Scope = HashMap<String, Shared<Option<Id>>>;

#[derive(Inspect)]
enum Chain {
    Link(Shared<Chain>),
    End(Option<Id>),
}

#[ownership]
#[derive(Default)]
struct Node {
    children: Shared<Vec<Strong<Node>>>,
    scopes: RefCell<Vec<Shared<Scope>>>,
    #[__strong]
    chain: Option<Boxed<RefCell<Chain>>>,
    #[__strong]
    anything: Option<Id>,
}

fn report_after(link: impl FnOnce(&Strong<Node>)) -> leaks::Report {
    let build = || {
        let node = Strong::<Node>::default();
        link(&node);
        node.to_weak()
    };
    report_of(build, |node| {
        node.children.take();
        node.scopes.take();
        node.set_chain(None);
        node.set_anything(None);
    })
}

#[test]
fn a_cycle_through_a_box_is_named() {
    let report = report_after(|node| node.children.borrow_mut().push(node.clone()));
    assert_contains(&report, "2 in a cycle");
    assert_contains(&report, "Node.children");
    assert_contains(&report, "Boxed.value");
}

#[test]
fn so_is_one_through_a_box_in_a_box() {
    let report = report_after(|node| {
        let variable = Boxed::new(RefCell::new(Some(node.to_id())));
        let scope = Boxed::new(RefCell::new(HashMap::from([("this".into(), variable)])));
        node.scopes.borrow_mut().push(scope);
    });
    assert_contains(&report, "3 in a cycle");
}

#[test]
fn a_long_chain_of_boxes_is_followed_to_its_end() {
    let report = report_after(|node| {
        let end = Boxed::new(RefCell::new(Chain::End(Some(node.to_id()))));
        node.set_chain((0..500).fold(end, |next, _| Boxed::new(RefCell::new(Chain::Link(next)))));
    });
    assert_contains(&report, "502 in a cycle");
}

#[test]
fn an_atomic_box_is_seen_into() {
    #[ownership(atomic)]
    #[derive(Default)]
    struct Hub {
        peers: Strong<AtomicBoxed<Mutex<Vec<Strong<Hub>>>>>,
    }
    let build = || {
        let hub = Strong::<Hub>::default();
        hub.peers.lock().unwrap().push(hub.clone());
        hub.to_weak()
    };
    let report = report_of(build, |hub| drop(std::mem::take(&mut *hub.peers.lock().unwrap())));
    assert_contains(&report, "2 in a cycle");
}

#[test]
fn a_box_of_a_type_that_no_field_names_is_opaque() {
    let report = report_after(|node| node.set_anything(Boxed::new((1, node.clone()))));
    assert_contains(&report, "Boxed.value: no class is seen to hold this box");
}

#[test]
fn a_value_that_may_be_lent_is_not_read() {
    struct Counted(String);
    impl leaks::Inspect for Counted {
        fn show_handles(&self, _: &mut Inspector) {
            assert_eq!(self.0, "in a field");
        }
    }
    #[ownership]
    struct Owner {
        value: Strong<Boxed<Counted>>,
    }
    let mut kept = None;
    let report = leaks::check(|| {
        let owner = new!(Owner { value: Boxed::new(Counted("in a field".into())) });
        kept = Some((owner, Boxed::new(Counted("in a variable".into()))));
    });
    assert_eq!(report.unwrap_err().to_string().matches("no class is seen").count(), 1);
}

#[test]
fn a_box_is_seen_into_if_only_a_later_object_names_its_type() {
    #[ownership]
    #[derive(Default)]
    struct Later {
        #[__strong]
        never_set: Option<Boxed<(Strong<Node>, u8)>>,
    }
    #[ownership]
    struct Between {
        #[__strong]
        first: Id,
        #[__strong]
        second: Option<Later>,
    }
    let report = report_after(|node| {
        let between =
            new!(Between { first: Boxed::new((node.clone(), 1_u8)).to_id(), second: None });
        node.set_anything(&between);
        between.set_second(Strong::<Later>::default());
    });
    assert_contains(&report, "3 in a cycle");
}
