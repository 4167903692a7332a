//! Ten times the usual sizes. `ARC_TEST_SCALE=100` in a release build makes them the full ones:
//! 10 million objects, handles or links, and 100,000 nested pools.

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

use arc_runtime::manual::AutoreleasePool;
use arc_runtime::{debug, prelude::*};
use arc_tests::atomic::{Leaf, autorelease};
use arc_tests::{CountingAllocator, in_child_process, scaled};

/// What the spare pages and a thread's bins may keep, however large the job.
const SLACK: usize = 1536 * 1024;

/// Checks that what `build` makes takes at most this many bytes for each item, and gives them back.
fn assert_linear<T>(
    items: usize,
    bytes_each: usize,
    build: impl FnOnce(usize) -> T + Send + 'static,
) {
    in_child_process(&[], move || {
        let left = CountingAllocator::growth(|| {
            let mut kept = None;
            let used = CountingAllocator::growth(|| kept = Some(build(items)));
            assert!(used <= items * bytes_each + SLACK, "{used} bytes for {items}");
        });
        assert!(left <= SLACK, "{left} bytes are left");
    })
    .assert_success();
}

fn leaf() -> Strong<Leaf> {
    new!(Leaf { value: 0 })
}

#[test]
fn many_pooled_objects() {
    assert_linear(scaled(100_000), 24 + 10, |items| {
        let pool = AutoreleasePool::new();
        (0..items).for_each(|_| autorelease(&*leaf()));
        assert_eq!(debug::pools().pending(), items);
        pool
    });
}

#[test]
fn many_weak_handles_to_one_object() {
    assert_linear(scaled(100_000), 8, |items| {
        let leaf = leaf();
        (vec![leaf.to_weak(); items], leaf)
    });
}

#[test]
fn many_weak_handles_to_dead_objects() {
    assert_linear(scaled(100_000), 8 + 17, |items| {
        (0..items).map(|_| leaf().to_weak()).collect::<Vec<_>>()
    });
}

#[test]
fn many_nested_pools_ending_outermost_first() {
    assert_linear(scaled(1000), 24 + 8 + 17, |items| {
        let pool_with_an_object = |_| {
            let pool = AutoreleasePool::new();
            autorelease(&*leaf());
            pool
        };
        (0..items).map(pool_with_an_object).collect::<Vec<_>>()
    });
}

#[test]
fn many_nested_pools_ending_in_order() {
    fn nest(depth: usize) -> usize {
        autoreleasepool!({
            autorelease(&*leaf());
            if depth == 1 { debug::pools().pending() } else { nest(depth - 1) }
        })
    }
    let depth = scaled(1000);
    let work = move || (nest(depth), debug::pools().pending());
    assert_eq!(arc_tests::on_stack_of((depth + 256) * 1024, work), (depth, 0));
}

/// ReactiveCocoa/ReactiveCocoa#238
#[test]
fn a_long_chain_on_a_64_kib_stack() {
    #[ownership]
    struct Link {
        #[__strong]
        next: Option<Link>,
    }
    let drop_chain = || {
        let tail = new!(Link { next: None });
        let watcher = tail.to_weak();
        drop(
            (0..scaled(100_000).max(100_000)).fold(tail, |next, _| new!(Link { next: Some(next) })),
        );
        watcher.is_nil()
    };
    assert!(arc_tests::on_stack_of(64 * 1024, drop_chain));
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs threads")]
fn a_thousand_threads_come_and_go() {
    let shared = leaf();
    let watchers: Vec<_> = (0..1000)
        .map(|_| {
            let shared = shared.clone();
            arc_tests::on_new_thread(move || {
                let own = leaf();
                autorelease(&*own);
                autoreleasepool!(autorelease(&*shared));
                own.to_weak()
            })
        })
        .collect();
    assert!(watchers.iter().all(Weak::is_nil) && debug::retain_count(&shared) == 1);
}
