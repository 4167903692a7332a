//! A process that runs for a long time must neither slow down nor grow.

use std::collections::HashMap;
use std::sync::{Barrier, mpsc};
use std::thread;

use super::*;

const DOMAIN_IDS: usize = 65_535;

/// The most revocations that so many objects of one class can cause on one thread record.
fn most_revocations(objects: usize) -> usize {
    objects.ilog(4) as usize + 2
}

/// Each thread shares an object with the caller, and uses a pool and a weak reference.
fn come_and_go(threads: usize) {
    for _ in 0..threads {
        let (send, receive) = mpsc::sync_channel(0);
        let worker = thread::spawn(move || {
            let leaf = new!(Leaf { value: 1 });
            autoreleasepool!(arc_tests::atomic::autorelease(&*leaf));
            send.send(leaf.to_weak()).unwrap();
            send.send(Weak::new()).unwrap();
        });
        assert_eq!(receive.recv().unwrap().load().unwrap().value, 1);
        receive.recv().unwrap();
        worker.join().unwrap();
    }
}

fn threads_leave_nothing_behind(threads: usize) {
    alone(move || {
        // A thread that has ended has emptied its caches, so the bytes can be compared exactly.
        on_new_thread(|| come_and_go(10));
        let growth = CountingAllocator::growth(|| on_new_thread(move || come_and_go(threads)));
        let cost = bias::statistics();
        eprintln!("{threads} threads: {cost:?}, {growth} bytes of growth");
        assert!(cost.thread_records <= 2);
        assert!(cost.domains <= cost.thread_records * most_revocations(threads + 10));
        // The objects share an address, for which two threads' votes may happen to win at once.
        assert!(cost.promotions <= threads / 256);
        assert!(cost.barriers <= cost.domains + cost.promotions);
        assert_eq!(growth, 0);
    });
}

#[test]
fn a_thousand_threads_leave_nothing_behind() {
    threads_leave_nothing_behind(scaled(1000));
}

#[test]
#[ignore = "slow"]
fn a_hundred_thousand_threads_leave_nothing_behind() {
    threads_leave_nothing_behind(scaled(100_000));
}

#[test]
fn sharing_every_object_takes_few_barriers() {
    alone(|| {
        let objects = scaled(if cfg!(debug_assertions) { 50_000 } else { 1_000_000 });
        let (send, receive) = mpsc::sync_channel::<Strong<Leaf>>(16);
        let consume = |receive: mpsc::Receiver<Strong<Leaf>>| {
            assert_eq!(receive.iter().map(|leaf| leaf.clone().value).sum::<u64>(), objects as u64);
        };
        let produce = move || {
            for leaf in (0..objects).map(|_| new!(Leaf { value: 1 })) {
                send.send(leaf.clone()).unwrap();
            }
        };
        race([receive], consume, produce);
        let cost = bias::statistics();
        eprintln!("{objects} shared objects: {cost:?}");
        assert_eq!(cost.barriers > 0, bias::is_enabled());
        assert!(cost.promotions <= objects / 10_000);
        assert!(cost.barriers <= most_revocations(objects) + cost.promotions);
    });
}

#[ownership(atomic)]
struct Kind<const HIGH: u8, const LOW: u8>;

fn make<const HIGH: u8, const LOW: u8>() -> AtomicId {
    Strong::from_ref(&*new!(Kind::<HIGH, LOW> {}))
}

fn eight_classes<const HIGH: u8>() -> [fn() -> AtomicId; 8] {
    macro_rules! makers {
        ($($low:literal)*) => { [$(make::<HIGH, $low>),*] };
    }
    makers!(0 1 2 3 4 5 6 7)
}

/// Has many threads at once take a domain for each of many classes, and then revokes them all.
fn use_up_domains(penalty: usize) {
    const THREADS: usize = 800;
    let classes = [eight_classes::<0>, eight_classes::<1>, eight_classes::<2>, eight_classes::<3>];
    let all_started = Barrier::new(THREADS);
    let work = || {
        let makers = classes.iter().flat_map(|eight| eight());
        let biased: Vec<_> = makers.map(|make| (0..=penalty).fold(make(), |_, _| make())).collect();
        all_started.wait();
        biased
    };
    let biased: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS).map(|_| scope.spawn(work)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(biased.iter().all(|object| debug::retain_count(&object.clone()) == 2));
}

#[test]
#[ignore = "slow"]
fn objects_are_born_shared_once_the_domain_ids_run_out() {
    alone(|| {
        let journal = Journal::new();
        let early = new_node(&journal);
        for penalty in [0, 0, 3, 15, 63, 255] {
            use_up_domains(penalty);
        }
        let exhausted = bias::statistics();
        eprintln!("out of ids: {exhausted:?}");
        assert_eq!(exhausted.domains, if bias::is_enabled() { DOMAIN_IDS } else { 0 });

        count_on_two_threads(&early);
        for _ in 0..100 {
            count_on_two_threads(&new_node(&journal));
        }
        let cost = bias::statistics();
        assert_eq!((journal.count(), cost.domains), (100, exhausted.domains));
        assert_eq!(cost.barriers - exhausted.barriers, usize::from(bias::is_enabled()));
    });
}

#[test]
fn weak_entries_that_die_scattered_on_threads_that_stay_give_their_pages_back() {
    alone(|| {
        let (workers, each) = (4, scaled(100_000));
        let (dropped, measured) = (Barrier::new(workers + 1), Barrier::new(workers + 1));
        thread::scope(|scope| {
            let kept = CountingAllocator::growth(|| {
                let weak = |key| (key, new!(Leaf { value: 0 }).to_weak());
                let map: HashMap<_, _> = (0..workers * each).map(weak).collect();
                let mut scattered = map.into_values();
                for _ in 0..workers {
                    let batch: Vec<_> = scattered.by_ref().take(each).collect();
                    scope.spawn(|| {
                        drop(batch);
                        dropped.wait();
                        measured.wait();
                    });
                }
                dropped.wait();
            });
            measured.wait();
            assert!(kept < 3 << 20, "{kept} bytes are kept");
        });
    });
}
