//! The rows in which a second thread takes part.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use arc_benchmarks::size::scaled;
use arc_runtime::prelude::*;

use super::harness::{Row, consume, each, per_item, row};
use super::ours::atomic::{self as ours, Holder};
use super::peers::{arc, biased};

#[expect(clippy::too_many_lines, reason = "it is a table")]
pub(super) fn rows() -> Vec<Row> {
    vec![
        row(
            "Retain + release, made by another thread",
            || elsewhere(retain(&ours::pair())),
            &[
                ("Arc", || elsewhere(retain(&arc::pair()))),
                ("biasedrc", || elsewhere(retain(&biased::pair()))),
            ],
        )
        .target(2.0),
        row(
            "Retain + release, two threads at once",
            || together(retain(&ours::pair())),
            &[("Arc", || together(retain(&arc::pair())))],
        )
        .target(5.0)
        .median(),
        row(
            "Retain + release, two threads, 36 objects at random",
            || at_random(36, ours::pair),
            &[("Arc", || at_random(36, arc::pair))],
        )
        .target(2.0)
        .median(),
        row(
            "Retain + release, two threads, 100,000 objects at random",
            || at_random(100_000, ours::pair),
            &[("Arc", || at_random(100_000, arc::pair))],
        )
        .target(0.8)
        .median(),
        row(
            "Retained on one thread, released on another",
            || passed_on(&ours::pair()),
            &[("Arc", || passed_on(&arc::pair()))],
        )
        .target(0.8)
        .median(),
        row(
            "Made on one thread, freed on another",
            || moved(ours::pair),
            &[("Arc", || moved(arc::pair))],
        )
        .target(2.0)
        .median(),
        row(
            "Made and kept on one thread, also used on another",
            || shared(ours::pair),
            &[("Arc", || shared(arc::pair))],
        )
        .target(0.8)
        .median(),
        row(
            "Weak load + release, made by another thread",
            || elsewhere(our_weak_load()),
            &[("Arc", || elsewhere(arc_weak_load()))],
        )
        .target(0.8),
        row(
            "Weak load + release, two threads at once",
            || together(our_weak_load()),
            &[("Arc", || together(arc_weak_load()))],
        )
        .target(5.0)
        .median(),
        row(
            "Read a weak field, two threads at once",
            || together(our_weak_field()),
            &[("Arc", || together(arc_weak_load()))],
        )
        .median(),
        row(
            "Read a strong field, made by another thread",
            || elsewhere(our_field()),
            &[("Mutex", || elsewhere(mutex_field()))],
        )
        .target(0.8),
        row(
            "Read a strong field, two threads at once",
            || together(our_field()),
            &[("Mutex", || together(mutex_field())), ("arc-swap", || together(swap_field()))],
        )
        .target(0.8)
        .median(),
        row(
            "Read a strong field, two threads, against a guard",
            || together(our_field()),
            &[("arc-swap's guard", || together(swap_guard()))],
        )
        .target(2.0)
        .median(),
        row(
            "Retain + release, bias disabled",
            || without_bias(ours::retain),
            &[("Arc", arc::retain)],
        )
        .target(0.95),
        row(
            "Allocate + free, bias disabled",
            || without_bias(ours::allocate),
            &[("Arc", arc::allocate)],
        ),
        row(
            "Tree of 2^20 nodes, bias disabled",
            || without_bias(ours::tree::<20>),
            &[("Arc", arc::tree::<20>)],
        ),
    ]
}

fn without_bias(round: fn() -> f64) -> f64 {
    arc_runtime::bias::disable();
    round()
}

fn retain<P: Clone + Sync>(pointer: &P) -> impl Fn() + Sync {
    #[inline(always)]
    move || consume(black_box(pointer).clone())
}

fn our_weak_load() -> impl Fn() + Sync {
    let pair = ours::pair();
    let both = (pair.to_weak(), pair);
    #[inline(always)]
    move || consume(black_box(&both).0.load())
}

fn arc_weak_load() -> impl Fn() + Sync {
    let pair = arc::pair();
    let both = (Arc::downgrade(&pair), pair);
    #[inline(always)]
    move || consume(black_box(&both).0.upgrade())
}

fn our_weak_field() -> impl Fn() + Sync {
    #[ownership(atomic)]
    struct Watcher {
        #[__weak]
        watched: Option<ours::Pair>,
    }
    let pair = ours::pair();
    let both = (new!(Watcher { watched: Some(pair.clone()) }), pair);
    #[inline(always)]
    move || consume(black_box(&both).0.watched())
}

fn our_field() -> impl Fn() + Sync {
    let holder = new!(Holder { pair: ours::pair() });
    #[inline(always)]
    move || consume(black_box(&holder).pair())
}

fn mutex_field() -> impl Fn() + Sync {
    let holder = Arc::new(Mutex::new(arc::pair()));
    #[inline(always)]
    move || {
        let pair = black_box(&holder).lock().unwrap().clone();
        consume(pair);
    }
}

fn swap_field() -> impl Fn() + Sync {
    let holder = arc_swap::ArcSwap::new(arc::pair());
    #[inline(always)]
    move || consume(black_box(&holder).load_full())
}

fn swap_guard() -> impl Fn() + Sync {
    let holder = arc_swap::ArcSwap::new(arc::pair());
    #[inline(always)]
    move || consume(black_box(&holder).load())
}

/// A plain `each(operation)` would leave a call in the loop of whichever contender has more code.
#[expect(clippy::redundant_closure, reason = "the attribute is the point")]
fn repeat(operation: &impl Fn()) -> f64 {
    each(
        #[inline(always)]
        || operation(),
    )
}

/// Times the operation on another thread, while this one waits.
fn elsewhere(operation: impl Fn() + Sync) -> f64 {
    thread::scope(|scope| scope.spawn(|| repeat(&operation)).join().unwrap())
}

/// Times the operation while another thread does the same.
fn together(operation: impl Fn() + Sync) -> f64 {
    const REPEATS: u8 = 16;
    on_two_threads(|_| (0..REPEATS).map(|_| repeat(&operation)).sum::<f64>() / f64::from(REPEATS))
}

/// Runs a round on this thread and another at once, each with its index, and gives the mean.
fn on_two_threads(round: impl Fn(u64) -> f64 + Sync) -> f64 {
    // A thread that sleeps at a barrier may wake only after the other has finished its round.
    let absent = AtomicUsize::new(2);
    let run = |index| {
        absent.fetch_sub(1, Relaxed);
        while absent.load(Relaxed) != 0 {
            thread::yield_now();
        }
        round(index)
    };
    thread::scope(|scope| {
        let other = scope.spawn(|| run(1));
        f64::midpoint(run(0), other.join().unwrap())
    })
}

/// Two threads retain and release objects that each picks at random.
fn at_random<P: Clone + Sync>(count: usize, make: impl Fn() -> P) -> f64 {
    let (objects, picks): (Vec<_>, _) = ((0..count).map(|_| make()).collect(), scaled(1_000_000));
    on_two_threads(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        per_item(picks, || (0..picks).for_each(|_| consume(objects[random.usize(..count)].clone())))
    })
}

/// Sends batches of new objects to a thread that drops them.
fn pipeline<P: Send>(mut batch: impl FnMut() -> Vec<P>) -> f64 {
    let (sender, receiver) = mpsc::sync_channel::<Vec<P>>(16);
    let batches = scaled(BATCHES);
    per_item(batches * BATCH, || {
        thread::scope(|scope| {
            scope.spawn(|| receiver.into_iter().for_each(consume));
            (0..batches).for_each(|_| sender.send(batch()).unwrap());
            drop(sender);
        });
    })
}

const BATCH: usize = 256;
const BATCHES: usize = 400;

fn moved<P: Send>(make: impl Fn() -> P) -> f64 {
    pipeline(|| (0..BATCH).map(|_| make()).collect())
}

fn passed_on<P: Send + Clone>(pointer: &P) -> f64 {
    pipeline(|| (0..BATCH).map(|_| pointer.clone()).collect())
}

fn shared<P: Send + Clone>(make: impl Fn() -> P) -> f64 {
    let mut kept = Vec::new();
    pipeline(|| {
        kept = (0..BATCH).map(|_| make()).collect();
        kept.clone()
    })
}
