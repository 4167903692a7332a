use std::cell::RefCell;
use std::pin::Pin;

use super::*;

#[test]
fn pools_nest_and_drain_newest_first() {
    let journal = Journal::new();
    autoreleasepool! {
        autorelease(&*Node::new(&journal, "a"));
        autoreleasepool!({
            autorelease(&*Node::new(&journal, "b"));
            autorelease(&*Node::new(&journal, "c"));
        });
        journal.note("between");
        autorelease(&*Node::new(&journal, "d"));
    }
    assert_eq!(journal.take(), "c b between d a");
}

#[test]
fn what_a_hook_autoreleases_goes_in_the_same_drain_ahead_of_older_entries() {
    let journal = Journal::new();
    autoreleasepool!({
        autorelease(&*Node::new(&journal, "older"));
        autorelease(&*Node::new_with_hook(&journal, "busy", |this| {
            autoreleasepool!((0..600).for_each(|value| autorelease(&*new!(Leaf { value }))));
            (0..600).for_each(|value| autorelease(&*new!(Leaf { value })));
            autorelease(&*Node::new(&this.witness.journal, "left-behind"));
        }));
    });
    assert_eq!((journal.take(), debug::pools().pending()), ("busy left-behind older".into(), 0));
}

#[test]
fn control_flow_passes_through_a_pool() {
    fn run(journal: &Journal, fail: bool) -> Option<u32> {
        for turn in 0..3 {
            autoreleasepool!({
                autorelease(&*Node::new(journal, &turn.to_string()));
                if turn == 0 {
                    continue;
                }
                break;
            });
        }
        autoreleasepool!({
            autorelease(&*Node::new(journal, "last"));
            let value = (!fail).then_some(6)?;
            if value == 6 {
                return Some(value + 1);
            }
        });
        None
    }
    let journal = Journal::new();
    assert_eq!((run(&journal, false), run(&journal, true)), (Some(7), None));
    assert_eq!(journal.take(), "0 1 last 0 1 last");
}

/// madsmtm/objc2#424
#[test]
fn a_panic_drains_every_pool_it_leaves() {
    let journal = Journal::new();
    autoreleasepool!({
        autorelease(&*Node::new(&journal, "kept"));
        let before = debug::pools().to_string();
        panic_message(|| {
            autoreleasepool!({
                autorelease(&*Node::new(&journal, "outer"));
                autoreleasepool!({
                    autorelease(&*Node::new(&journal, "inner"));
                    panic!("in two pools");
                });
            });
        });
        assert_eq!((journal.take(), debug::pools().to_string()), ("inner outer".into(), before));
    });
    assert_eq!(journal.take(), "kept");
}

/// madsmtm/objc2#540. Through a closure the variable cannot escape at all; see the compile-error
/// tests.
#[test]
fn a_variable_of_the_outer_pool_outlives_an_inner_pool_that_it_cannot_see() {
    let journal = Journal::new();
    autoreleasepool!({
        autorelease(&*Node::new(&journal, "before"));
        let inner = arc_runtime::manual::AutoreleasePool::new();
        #[__autoreleasing]
        let lent = Node::new(&journal, "lent");
        autorelease(&*Node::new(&journal, "inner"));
        assert_eq!(debug::pools().pending(), 3);
        inner.drain();
        assert_eq!((journal.take(), lent.name()), ("inner".into(), "lent"));
        autorelease(&*Node::new(&journal, "after"));
    });
    assert_eq!(journal.take(), "after lent before");
}

#[test]
fn a_variable_bound_in_a_closure_outlives_the_pool_that_is_current() {
    let journal = Journal::new();
    autoreleasepool!({
        let read_after_end = |inner: arc_runtime::manual::AutoreleasePool| {
            #[__autoreleasing]
            let lent = Node::new(&journal, "lent");
            inner.drain();
            journal.note(format!("read-{}", lent.name()));
        };
        read_after_end(arc_runtime::manual::AutoreleasePool::new());
    });
    assert_eq!(journal.take(), "read-lent lent");
}

#[test]
fn a_pool_that_ends_under_another_releases_what_was_lent_from_it_meanwhile() {
    let journal = Journal::new();
    let inner;
    autoreleasepool!({
        inner = arc_runtime::manual::AutoreleasePool::new();
        #[__autoreleasing]
        let _lent = Node::new(&journal, "lent");
        autorelease(&*Node::new(&journal, "inner"));
    });
    assert_eq!(journal.take(), "lent");
    inner.drain();
    assert_eq!(journal.take(), "inner");
}

/// Polls: opens its pool and fills it; binds a variable; reads it and ends the pool.
pub(super) fn task(
    journal: &Journal,
    name: &'static str,
    filler: u64,
) -> Pin<Box<impl Future<Output = ()> + use<>>> {
    let journal = journal.clone();
    Box::pin(async move {
        autoreleasepool!({
            autorelease(&*Node::new(&journal, &format!("{name}-early")));
            (0..filler).for_each(|value| autorelease(&*new!(Leaf { value })));
            hidden_await!();
            #[__autoreleasing]
            let lent = Node::new(&journal, name);
            hidden_await!();
            journal.note(format!("read-{}", lent.name()));
        });
    })
}

/// PyO3/pyo3#3668 and dart-lang/native#1472
#[test]
fn interleaved_pools_release_only_their_own_objects() {
    for filler in [0, 502, 503, 1600] {
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            on_new_thread(move || {
                let (journal, names) = (Journal::new(), ["a", "b", "c"]);
                let mut tasks = names.map(|name| task(&journal, name, filler));
                for _ in 0..2 {
                    assert!(tasks.iter_mut().all(|task| !poll(task.as_mut())));
                }
                for (ended, index) in (1..).zip(order) {
                    assert!(poll(tasks[index].as_mut()));
                    assert_eq!(journal.take(), format!("read-{0} {0} {0}-early", names[index]));
                    assert_eq!(debug::pools().pending() as u64, (3 - ended) * (filler + 2));
                }
                assert_eq!(debug::pools().to_string().matches("PAGE").count(), 1);
            });
        }
    }
}

#[test]
fn pools_that_always_overlap_use_a_bounded_number_of_pages() {
    let journal = Journal::new();
    let mut older = task(&journal, "task", 3);
    assert!(!poll(older.as_mut()));
    for _ in 0..2000 {
        let mut newer = task(&journal, "task", 3);
        assert!(!poll(newer.as_mut()));
        older = newer;
    }
    assert!(debug::pools().to_string().matches("PAGE").count() <= 4);
    drop(older);
    assert_eq!((journal.count(), debug::pools().pending()), (2001, 0));
}

#[test]
fn a_hook_may_open_a_pool_that_outlasts_the_drain() {
    thread_local!(static PARKED: RefCell<Option<Pin<Box<dyn Future<Output = ()>>>>> =
        const { RefCell::new(None) });
    let journal = Journal::new();
    autoreleasepool!({
        autorelease(&*Node::new(&journal, "older"));
        autorelease(&*Node::new_with_hook(&journal, "opener", |this| {
            let mut parked = task(&this.witness.journal, "parked", 0);
            assert!(!poll(parked.as_mut()) && !poll(parked.as_mut()));
            PARKED.set(Some(parked));
        }));
    });
    assert_eq!(journal.take(), "opener older");
    assert!(poll(Pin::new(&mut PARKED.take().unwrap())));
    assert_eq!(journal.take(), "read-parked parked parked-early");
}
