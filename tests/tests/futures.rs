//! `autoreleasing()`, polled by hand and on tokio.

use std::future::pending;
use std::pin::pin;

use arc_runtime::{debug, manual::AutoreleasePool, prelude::*};
use arc_tests::atomic::{Node, autorelease};
use arc_tests::{Journal, confined, hidden_await, panic_message, poll, scaled};
use tokio::runtime::{Builder, Runtime};

fn temporary(journal: &Journal, name: &str) {
    autorelease(&*Node::new(journal, name));
}

/// Autoreleases an object named `late` as it dies.
fn litterer(journal: &Journal) -> Strong<Node> {
    Node::new_with_hook(journal, "held", |this| temporary(&this.witness.journal, "late"))
}

fn runtimes() -> Vec<Runtime> {
    vec![
        #[cfg(not(target_family = "wasm"))]
        Builder::new_multi_thread().worker_threads(3).build().unwrap(),
        Builder::new_current_thread().build().unwrap(),
    ]
}

#[test]
fn each_poll_has_a_pool_of_its_own() {
    let journal = Journal::new();
    let task = async {
        temporary(&journal, "first");
        journal.note("suspends");
        hidden_await!();
        temporary(&journal, "second");
    };
    let mut task = pin!(task.autoreleasing());
    autoreleasepool!({
        temporary(&journal, "outer");
        assert_eq!((poll(task.as_mut()), &*journal.take()), (false, "suspends first"));
        assert_eq!((poll(task.as_mut()), &*journal.take()), (true, "second"));
    });
}

#[test]
fn the_drop_has_a_pool_whether_or_not_it_was_polled() {
    for polls in [false, true] {
        let journal = Journal::new();
        let held = litterer(&journal);
        let task = async move {
            pending::<()>().await;
            drop(held);
        };
        let mut task = Box::pin(task.autoreleasing());
        assert!(!(polls && poll(task.as_mut())));
        drop(task);
        assert_eq!(journal.take(), "held late");
    }
}

#[test]
fn a_panic_drains_the_pool() {
    let journal = Journal::new();
    let task = async {
        temporary(&journal, "drained");
        panic!("bang");
    };
    assert_eq!(panic_message(|| assert!(poll(pin!(task.autoreleasing())))), "bang");
    assert_eq!(journal.take(), "drained");
}

#[test]
fn a_pool_that_the_future_holds_across_polls_keeps_its_objects() {
    let journal = Journal::new();
    let task = async {
        temporary(&journal, "polls");
        let pool = AutoreleasePool::new();
        temporary(&journal, "own");
        hidden_await!();
        pool.drain();
    };
    let mut task = pin!(task.autoreleasing());
    assert_eq!((poll(task.as_mut()), &*journal.take()), (false, "polls"));
    assert_eq!((poll(task.as_mut()), &*journal.take()), (true, "own"));
    assert_eq!(debug::pools().pending(), 0);
}

#[test]
fn spawned_tasks_drain_at_every_suspension() {
    async fn work(journal: Journal) -> Strong<Node> {
        let kept = Node::new(&journal, "kept");
        for _ in 0..scaled(1000) {
            temporary(&journal, "temporary");
            assert_eq!((debug::pools().pending(), journal.count()), (1, 0));
            tokio::task::yield_now().await;
            assert_eq!(journal.take(), "temporary");
        }
        autorelease(&*kept);
        kept
    }
    for runtime in runtimes() {
        let tasks = [(); 16].map(|()| runtime.spawn(work(Journal::new()).autoreleasing()));
        for task in tasks {
            assert_eq!(debug::retain_count(&runtime.block_on(task).unwrap()), 1);
        }
    }
}

#[test]
fn a_task_that_is_aborted_or_shut_down_is_dropped_in_a_pool() {
    for runtime in runtimes() {
        let journal = Journal::new();
        let [aborted, _abandoned] = [(); 2].map(|()| {
            let held = litterer(&journal);
            let task = async move {
                pending::<()>().await;
                drop(held);
            };
            runtime.spawn(task.autoreleasing())
        });
        aborted.abort();
        assert!(runtime.block_on(aborted).unwrap_err().is_cancelled());
        assert_eq!(journal.take(), "held late");
        drop(runtime);
        assert_eq!(journal.take(), "held late");
    }
}

#[test]
fn a_local_task_may_hold_confined_objects() {
    for runtime in runtimes() {
        let journal = Journal::new();
        let task = async {
            let node = confined::Node::new(&journal, "confined");
            confined::autorelease(&*node);
            tokio::task::yield_now().await;
            debug::retain_count(&node)
        };
        assert_eq!((runtime.block_on(task.autoreleasing()), &*journal.take()), (1, "confined"));
    }
}

#[test]
fn a_boxed_value_that_can_wake_is_a_waker() {
    struct Task(Journal);
    impl arc_runtime::future::Wake for Task {
        fn wake(&self) {
            self.0.note("woken");
        }
    }
    let journal = Journal::new();
    std::task::Waker::from(AtomicBoxed::new(Task(journal.clone()))).wake();
    assert_eq!(journal.take(), "woken");
}
