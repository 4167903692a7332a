//! The same workloads on other crates' pointers.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::hint::black_box;
use std::sync::{Arc, Mutex};

use arc_benchmarks::size::scaled;

use super::harness::{consume, each, per_item, scattered};

pub(super) type Pair = [u64; 2];

pub(super) trait Shape {
    fn area(&self) -> u64;
}

impl Shape for Pair {
    fn area(&self) -> u64 {
        self[0] * self[1]
    }
}

/// `RefCell` or `Mutex`: what a field needs in order to change.
trait Slot<T> {
    fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R;
}

impl<T> Slot<T> for RefCell<T> {
    fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        work(&mut self.borrow_mut())
    }
}

impl<T> Slot<T> for Mutex<T> {
    fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        work(&mut self.lock().unwrap())
    }
}

macro_rules! strong_workloads {
    () => {
        pub(crate) fn pair() -> Pointer<Pair> {
            Pointer::new([1, 2])
        }

        pub(crate) fn retain() -> f64 {
            let pair = pair();
            each(|| consume(black_box(&pair).clone()))
        }

        pub(crate) fn allocate() -> f64 {
            each(|| consume(pair()))
        }

        pub(crate) fn pool<const COUNT: usize>() -> f64 {
            let (turns, mut pool) = (scaled(200_000 / COUNT), Vec::with_capacity(COUNT));
            per_item(turns * COUNT, || {
                for _ in 0..turns {
                    for _ in 0..COUNT {
                        pool.push(black_box(pair()));
                    }
                    pool.clear();
                }
            })
        }
    };
}

macro_rules! weak_workloads {
    ($slot:ident) => {
        pub(crate) fn weak_load() -> f64 {
            let pair = pair();
            let weak = Pointer::downgrade(&pair);
            each(|| consume(black_box(&weak).upgrade()))
        }

        pub(crate) fn weak_create() -> f64 {
            let pair = pair();
            each(|| consume(Pointer::downgrade(black_box(&pair))))
        }

        pub(crate) fn weak_lifetime() -> f64 {
            each(|| {
                let weak = Pointer::downgrade(&black_box(pair()));
                consume(black_box(&weak).upgrade());
            })
        }

        /// The parent never changes, so unlike our field it is spared a cell or a lock.
        struct Node {
            value: u64,
            parent: Option<Weak<Node>>,
            children: $slot<[Option<Pointer<Node>>; 2]>,
        }

        fn build(
            depth: u32,
            parent: Option<&Pointer<Node>>,
            leaves: &mut Vec<Pointer<Node>>,
        ) -> Pointer<Node> {
            let parent = parent.map(Pointer::downgrade);
            let node = Pointer::new(Node { value: 1, parent, children: $slot::default() });
            if depth == 1 {
                leaves.push(node.clone());
            } else {
                let built = [(); 2].map(|()| Some(build(depth - 1, Some(&node), leaves)));
                node.children.with(|children| *children = built);
            }
            node
        }

        pub(crate) fn tree<const DEPTH: u32>() -> f64 {
            let depth = scaled(1 << DEPTH).ilog2().max(1);
            per_item(1 << depth, || {
                let mut leaves = Vec::with_capacity(1 << depth);
                let root = build(depth, None, &mut leaves);
                let mut sum = 0;
                for leaf in leaves {
                    let mut next = Some(leaf);
                    while let Some(node) = next {
                        sum += node.value;
                        next = node.parent.as_ref().and_then(Weak::upgrade);
                    }
                }
                assert_eq!(sum, u64::from(depth) << (depth - 1));
                drop(root);
            })
        }
    };
}

macro_rules! std_workloads {
    ($slot:ident) => {
        strong_workloads!();
        weak_workloads!($slot);

        pub(crate) fn retain_many<const COUNT: usize>() -> f64 {
            let pairs: Vec<_> = (0..COUNT).map(|_| pair()).collect();
            let turns = scaled(500_000 / COUNT);
            per_item(turns * COUNT, || (0..turns).for_each(|_| consume(black_box(&pairs).clone())))
        }

        pub(crate) fn allocate_many() -> f64 {
            per_item(200_000, || consume((0..200_000).map(|_| pair()).collect::<Vec<_>>()))
        }

        pub(crate) fn getter() -> f64 {
            #[inline(never)]
            fn current(holder: &(u64, Pointer<Pair>)) -> Pointer<Pair> {
                holder.1.clone()
            }
            let holder = Pointer::new((0, pair()));
            each(|| consume(current(black_box(&holder))))
        }

        pub(crate) fn read_field() -> f64 {
            let holder = Pointer::new($slot::new(pair()));
            each(|| consume(black_box(&holder).with(|pair| pair.clone())))
        }

        pub(crate) fn write_field() -> f64 {
            let (holder, other) = (Pointer::new($slot::new(pair())), pair());
            each(|| {
                drop(
                    black_box(&holder)
                        .with(|pair| std::mem::replace(pair, black_box(&other).clone())),
                )
            })
        }

        pub(crate) fn protocol_call() -> f64 {
            let shape: Pointer<dyn Shape> = pair();
            each(|| consume(black_box(&shape).clone().area()))
        }

        pub(crate) fn downcast() -> f64 {
            let any: Pointer<dyn Any> = pair();
            each(|| consume(black_box(&any).downcast_ref::<Pair>()))
        }

        pub(crate) fn associate<const OWNERS: usize>() -> f64 {
            let (owners, value): (Vec<_>, _) = ((0..OWNERS).map(|_| pair()).collect(), pair());
            let table = $slot::new(HashMap::new());
            let set_and_get = |index: usize| {
                let key = (Pointer::as_ptr(&owners[index]).addr(), 1_usize);
                drop(table.with(|table| table.insert(key, value.clone())));
                consume(table.with(|table| table.get(&key).cloned()));
            };
            (0..OWNERS).for_each(set_and_get);
            per_item(100_000, || {
                scattered(100_000).map(|index| index % OWNERS).for_each(set_and_get)
            })
        }
    };
}

macro_rules! peers {
    ($($module:ident { $($items:tt)* })*) => {$(
        pub(super) mod $module {
            #[allow(clippy::wildcard_imports, reason = "the workloads are written once, above")]
            use super::*;

            $($items)*
        }
    )*};
}

peers! {
    rc {
        use std::rc::{Rc as Pointer, Weak};
        std_workloads!(RefCell);
    }
    arc {
        use std::sync::{Arc as Pointer, Weak};
        std_workloads!(Mutex);
    }
    biased {
        use biasedrc::{Brc as Pointer, Weak};
        strong_workloads!();
        weak_workloads!(Mutex);
    }
    triomphe {
        use ::triomphe::Arc as Pointer;
        strong_workloads!();
    }
}

pub(super) fn swap_read() -> f64 {
    let holder = arc_swap::ArcSwap::new(arc::pair());
    each(|| consume(black_box(&holder).load_full()))
}

pub(super) fn swap_guard() -> f64 {
    let holder = arc_swap::ArcSwap::new(arc::pair());
    each(|| consume(black_box(&holder).load()))
}

pub(super) fn swap_write() -> f64 {
    let (holder, other) = (arc_swap::ArcSwap::new(arc::pair()), arc::pair());
    each(|| black_box(&holder).store(Arc::clone(black_box(&other))))
}
