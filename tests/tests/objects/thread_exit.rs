#![cfg(not(target_family = "wasm"))]

use std::cell::RefCell;
use std::pin::Pin;

use super::pool_order::task;
use super::*;

/// Runs its closure when the thread ends.
struct AtExit(RefCell<Option<Box<dyn FnOnce()>>>);

impl Drop for AtExit {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(|work| work());
    }
}

thread_local! {
    static FIRST: AtExit = const { AtExit(RefCell::new(None)) };
    static SECOND: AtExit = const { AtExit(RefCell::new(None)) };
}

fn at_exit(key: &'static std::thread::LocalKey<AtExit>, work: impl FnOnce() + 'static) {
    key.with(|slot| slot.0.replace(Some(Box::new(work))));
}

fn journal_of(thread: impl FnOnce(&Journal) + Send + 'static) -> String {
    let journal = Journal::new();
    let shared = journal.clone();
    on_new_thread(move || thread(&shared));
    journal.take()
}

#[test]
fn an_autorelease_with_no_pool_waits_for_the_end_of_the_thread() {
    let events = journal_of(|journal| {
        autorelease(&*Node::new(journal, "older"));
        autorelease(&*Node::new_with_hook(journal, "newer", |this| {
            autorelease(&*Node::new(&this.witness.journal, "late"));
            panic!("at thread exit");
        }));
        autoreleasepool!({});
        journal.note("end");
    });
    assert_eq!(events, "end newer late older");
}

/// crossbeam-rs/crossbeam-epoch#83
#[test]
fn a_thread_local_destructor_may_use_the_runtime_before_or_after_ours() {
    fn use_everything(journal: &Journal) {
        let holder = Node::new(journal, "holder");
        autoreleasepool!({
            #[__autoreleasing]
            let pooled = Node::new(journal, "pooled");
            holder.set_parent(pooled);
            assert!(holder.parent().is_some());
        });
        holder.set_draft(Node::new(journal, "unpooled"));
        assert!(holder.parent().is_none() && holder.draft().is_some());
    }
    let events = journal_of(|journal| {
        let (early, late) = (journal.clone(), journal.clone());
        at_exit(&FIRST, move || use_everything(&early));
        use_everything(journal);
        at_exit(&SECOND, move || use_everything(&late));
    });
    let mut events: Vec<_> = events.split(' ').collect();
    events.sort_unstable();
    assert_eq!(events, [["holder"; 3], ["pooled"; 3], ["unpooled"; 3]].concat());
}

/// With key-based thread-locals, ours may be freed before or after the one that holds the pool.
#[test]
fn a_borrow_survives_a_thread_local_destructor_that_ends_an_older_pool() {
    for registers_first in [true, false] {
        let events = journal_of(move |journal| {
            if registers_first {
                FIRST.with(|_| ());
            }
            let (older, journal) = (arc_runtime::manual::AutoreleasePool::new(), journal.clone());
            at_exit(&FIRST, move || {
                autoreleasepool!({
                    #[__autoreleasing]
                    let lent = Node::new(&journal, "lent");
                    drop(older);
                    journal.note(format!("read-{}", lent.name()));
                });
            });
        });
        assert_eq!(events, "read-lent lent");
    }
}

#[test]
fn a_borrow_from_a_pool_survives_the_drain_at_thread_exit() {
    for registers_first in [true, false] {
        let events = journal_of(move |journal| {
            if registers_first {
                FIRST.with(|_| ());
            }
            let mut parked = task(journal, "lent", 0);
            assert!(!poll(parked.as_mut()) && !poll(parked.as_mut()));
            at_exit(&FIRST, move || assert!(poll(Pin::new(&mut parked))));
        });
        assert!(
            ["lent-early read-lent lent", "read-lent lent lent-early"].contains(&&*events),
            "{events}"
        );
    }
}

/// PyO3/pyo3#3668. It runs in a process of its own because forgetting a pool leaks by design.
#[test]
fn a_forgotten_pool_keeps_only_what_it_lent() {
    in_child_process(&[], || {
        let events = journal_of(|journal| {
            let (mut outer, mut forgotten) =
                (task(journal, "outer", 0), task(journal, "forgotten", 0));
            for _ in 0..2 {
                assert!(!poll(outer.as_mut()) && !poll(forgotten.as_mut()));
            }
            std::mem::forget(forgotten);
            assert!(poll(outer.as_mut()));
            autoreleasepool!(autorelease(&*Node::new(journal, "later-pool")));
            autorelease(&*Node::new(journal, "unpooled"));
        });
        assert_eq!(events, "read-outer outer outer-early later-pool unpooled forgotten-early");
    })
    .assert_success();
}
