//! `#[var]`, `Array`, `Dictionary` and `synchronized!`.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hint::black_box;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use arc_runtime::prelude::*;
use parking_lot::ReentrantMutex;

use super::harness::{Row, consume, each, per_item, row, scattered};

const LARGE: usize = 100_000;

pub(super) fn rows() -> Vec<Row> {
    vec![
        row("Add to a confined `#[var]`", confined::add, &[("Cell", cell_add)]).target(0.95),
        row("Add to an atomic `#[var]`", atomic::add, &[("Mutex", mutex_add)]).target(4.0),
        row("Read an atomic `#[var]`", atomic::read, &[("Mutex", mutex_read)]).target(4.0),
        row("Push + walk 8, confined", confined::walk::<8>, &[("RefCell", rc_walk::<8>)])
            .target(1.0),
        row(
            "Push + walk 100,000, confined",
            confined::walk::<LARGE>,
            &[("RefCell", rc_walk::<LARGE>)],
        )
        .target(1.0),
        row("Push + walk 8, atomic", atomic::walk::<8>, &[("Mutex", arc_walk::<8>)]).target(2.0),
        row("Push + walk 100,000, atomic", atomic::walk::<LARGE>, &[("Mutex", arc_walk::<LARGE>)])
            .target(2.0),
        row("Insert + find in a `Dictionary` of 8", map::<8>, &[("Mutex", arc_map::<8>)]),
        row(
            "Insert + find in a `Dictionary` of 100,000",
            map::<LARGE>,
            &[("Mutex", arc_map::<LARGE>)],
        ),
        row("`synchronized!` on one object", lock::<1>, &[("ReentrantMutex", peer_lock::<1>)])
            .target(1.0),
        row(
            "`synchronized!` on each of 100,000",
            lock::<LARGE>,
            &[("ReentrantMutex", peer_lock::<LARGE>)],
        )
        .target(1.0),
    ]
}

/// Times a job on `N` items, repeated so that every size does about as much work.
fn per_item_of<const N: usize>(mut job: impl FnMut()) -> f64 {
    let repeats = LARGE / N;
    per_item(repeats * N, || (0..repeats).for_each(|_| job()))
}

macro_rules! workloads {
    ($module:ident $($atomic:ident)?) => {
        mod $module {
            use super::{Array, Strong, black_box, consume, each, new, ownership, per_item_of};

            #[ownership($($atomic)?)]
            #[derive(Default)]
            pub(super) struct Counter {
                #[var]
                count: u64,
            }

            #[ownership]
            impl Counter {
                #[inline]
                fn add(&self) {
                    self.count += 1;
                }
            }

            pub(super) fn add() -> f64 {
                let counter = new!(Counter { count: 0 });
                each(|| black_box(&*counter).add())
            }

            #[allow(dead_code, reason = "only the atomic one has a row")]
            pub(super) fn read() -> f64 {
                let counter = new!(Counter { count: 0 });
                each(|| consume(black_box(&*counter).count()))
            }

            pub(super) fn walk<const N: usize>() -> f64 {
                let items: Vec<Strong<Counter>> = (0..N).map(|_| Strong::default()).collect();
                per_item_of::<N>(|| {
                    let array = Array::<Counter>::new();
                    for item in &items {
                        black_box(&array).push(item);
                    }
                    black_box(&array).iter().for_each(consume);
                })
            }
        }
    };
}

workloads!(confined);
workloads!(atomic atomic);

fn cell_add() -> f64 {
    let counter = Rc::new(Cell::new(0_u64));
    each(|| black_box(&*counter).update(|count| count + 1))
}

fn mutex_add() -> f64 {
    let counter = Arc::new(Mutex::new(0_u64));
    each(|| *black_box(&*counter).lock().unwrap() += 1)
}

fn mutex_read() -> f64 {
    let counter = Arc::new(Mutex::new(0_u64));
    each(|| consume(*black_box(&*counter).lock().unwrap()))
}

fn rc_walk<const N: usize>() -> f64 {
    let items: Vec<_> = (0..N).map(Rc::new).collect();
    per_item_of::<N>(|| {
        let array = RefCell::new(Vec::new());
        for item in &items {
            black_box(&array).borrow_mut().push(Rc::clone(item));
        }
        let snapshot = black_box(&array).borrow().clone();
        snapshot.into_iter().for_each(consume);
    })
}

fn arc_walk<const N: usize>() -> f64 {
    let items: Vec<_> = (0..N).map(Arc::new).collect();
    per_item_of::<N>(|| {
        let array = Mutex::new(Vec::new());
        for item in &items {
            black_box(&array).lock().unwrap().push(Arc::clone(item));
        }
        let snapshot = black_box(&array).lock().unwrap().clone();
        snapshot.into_iter().for_each(consume);
    })
}

fn map<const N: usize>() -> f64 {
    let item = Strong::<atomic::Counter>::default();
    per_item_of::<N>(|| {
        let map = Dictionary::<usize, atomic::Counter>::new();
        (0..N).for_each(|key| consume(map.insert(key, &item)));
        scattered(N).for_each(|key| consume(map.get(&key)));
    })
}

fn arc_map<const N: usize>() -> f64 {
    let item = Arc::new(0_u64);
    per_item_of::<N>(|| {
        let map = Mutex::new(HashMap::new());
        (0..N).for_each(|key| consume(map.lock().unwrap().insert(key, Arc::clone(&item))));
        scattered(N).for_each(|key| consume(map.lock().unwrap().get(&key).cloned()));
    })
}

fn lock<const N: usize>() -> f64 {
    let objects: Vec<Strong<atomic::Counter>> = (0..N).map(|_| Strong::default()).collect();
    per_item_of::<N>(|| {
        for object in black_box(&objects) {
            synchronized!(object, { consume(object) });
        }
    })
}

fn peer_lock<const N: usize>() -> f64 {
    let objects: Vec<_> = (0..N).map(|_| Arc::new(ReentrantMutex::new(0_u64))).collect();
    per_item_of::<N>(|| {
        for object in black_box(&objects) {
            let _guard = object.lock();
            consume(object);
        }
    })
}
