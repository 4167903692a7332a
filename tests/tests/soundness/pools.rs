//! Pool guards held by hand, through the items that the macros call.

use std::cell::RefCell;

use arc_runtime::__private::{self, Pool};
use arc_runtime::{debug, prelude::*};
use arc_tests::confined::{Leaf, Node, autorelease};
use arc_tests::{Journal, atomic, in_child_process, on_new_thread, scaled};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Copy, Debug)]
enum Action {
    Open,
    End(usize),
    /// The number of objects is enough to cross pages.
    Lend(usize, usize),
    Autorelease(usize),
}

/// An open pool, and a watcher for each object that a borrow from it could rest on.
type Lender = (Pool, Vec<Weak<Leaf>>);

thread_local!(static OPEN: RefCell<Vec<Lender>> = const { RefCell::new(Vec::new()) });

fn perform(action: Action) {
    let leaves = |count| (0..count).map(|_| new!(Leaf { value: 0 }));
    let open = OPEN.with_borrow(Vec::len);
    match action {
        Action::Open => OPEN.with_borrow_mut(|open| open.push((Pool::push(), Vec::new()))),
        _ if open == 0 => {}
        Action::End(index) => {
            let (pool, lent) = OPEN.with_borrow_mut(|pools| pools.remove(index % open));
            assert!(!lent.iter().any(Weak::is_nil));
            drop(pool);
            assert!(lent.iter().all(Weak::is_nil));
        }
        Action::Lend(index, count) => OPEN.with_borrow_mut(|pools| {
            let (pool, lent) = &mut pools[index % open];
            lent.extend(leaves(count).map(|leaf| __private::autorelease(pool, leaf).to_weak()));
        }),
        Action::Autorelease(count) => leaves(count).for_each(|leaf| autorelease(&*leaf)),
    }
}

fn action() -> impl Strategy<Value = Action> {
    let count = || prop_oneof![1..4_usize, 500..510_usize];
    prop_oneof![
        3 => Just(Action::Open),
        2 => (0..8_usize).prop_map(Action::End),
        2 => (0..8_usize, count()).prop_map(|(index, count)| Action::Lend(index, count)),
        1 => count().prop_map(Action::Autorelease),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: scaled(200).try_into().unwrap(),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_a_pool_lends_lasts_until_its_own_end_whatever_hooks_do_to_other_pools(
        steps in prop::collection::vec((action(), any::<bool>()), 0..60),
    ) {
        on_new_thread(move || {
            for (action, waits_for_a_drain) in steps {
                if waits_for_a_drain && OPEN.with_borrow(|open| !open.is_empty()) {
                    let hook = move |_: &Node| perform(action);
                    autorelease(&*Node::new_with_hook(&Journal::new(), "", hook));
                } else {
                    perform(action);
                }
            }
            while OPEN.with_borrow(|open| !open.is_empty()) {
                perform(Action::End(0));
            }
            assert_eq!(debug::pools().pending(), 0);
        });
    }
}

/// It runs in a process of its own because it leaks by design.
#[test]
fn a_borrow_from_a_leaked_pool_outlives_its_thread() {
    in_child_process(&[], || {
        let journal = Journal::new();
        let node = atomic::Node::new(&journal, "lent");
        let lent: &'static atomic::Node =
            on_new_thread(|| __private::autorelease(Box::leak(Box::new(Pool::push())), node));
        assert_eq!((&*journal.take(), lent.name()), ("", "lent"));
    })
    .assert_success();
}
