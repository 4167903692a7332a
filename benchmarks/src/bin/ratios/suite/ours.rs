//! The workloads on objects, once for each threading.

macro_rules! workloads {
    ($module:ident [$($atomic:ident)?]) => {
        pub(super) mod $module {
            use std::hint::black_box;

            use arc_benchmarks::size::scaled;
            use arc_runtime::prelude::*;

            use super::super::harness::{consume, each, per_item, scattered};

            #[ownership($($atomic)?)]
            pub(crate) trait Shape {
                fn area(&self) -> u64;
            }

            #[ownership($($atomic)?)]
            pub(crate) struct Pair {
                values: [u64; 2],
            }

            impl Shape for Pair {
                fn area(&self) -> u64 {
                    self.values[0] * self.values[1]
                }
            }

            #[ownership($($atomic)?)]
            pub(crate) struct Holder {
                #[__strong]
                pub(crate) pair: Pair,
            }

            #[ownership($($atomic)?)]
            struct Plain {
                pair: Strong<Pair>,
            }

            #[ownership]
            impl Plain {
                #[inline(never)]
                fn current(&self) -> Strong<Pair> {
                    self.pair.clone()
                }
            }

            #[ownership($($atomic)?)]
            struct Node {
                value: u64,
                #[__weak]
                parent: Option<Node>,
                #[__strong]
                left: Option<Node>,
                #[__strong]
                right: Option<Node>,
            }

            #[inline]
            pub(crate) fn pair() -> Strong<Pair> {
                new!(Pair { values: [1, 2] })
            }

            pub(crate) fn retain() -> f64 {
                let pair = pair();
                each(|| consume(black_box(&pair).clone()))
            }

            pub(crate) fn retain_many<const COUNT: usize>() -> f64 {
                let pairs: Vec<_> = (0..COUNT).map(|_| pair()).collect();
                let turns = scaled(500_000 / COUNT);
                per_item(turns * COUNT, || (0..turns)
                    .for_each(|_| consume(black_box(&pairs).clone())))
            }

            pub(crate) fn allocate() -> f64 {
                each(|| consume(pair()))
            }

            pub(crate) fn allocate_many() -> f64 {
                per_item(200_000, || consume((0..200_000).map(|_| pair()).collect::<Vec<_>>()))
            }

            pub(crate) fn weak_load() -> f64 {
                let pair = pair();
                let weak = pair.to_weak();
                each(|| consume(black_box(&weak).load()))
            }

            pub(crate) fn weak_create() -> f64 {
                let pair = pair();
                each(|| consume(black_box(&pair).to_weak()))
            }

            pub(crate) fn weak_lifetime() -> f64 {
                each(|| {
                    let weak = black_box(pair()).to_weak();
                    consume(black_box(&weak).load());
                })
            }

            pub(crate) fn pool<const COUNT: usize>() -> f64 {
                let turns = scaled(200_000 / COUNT);
                let fill = || autoreleasepool!({
                    for _ in 0..COUNT {
                        #[__autoreleasing]
                        let pair = pair();
                        black_box(pair);
                    }
                });
                per_item(turns * COUNT, || (0..turns).for_each(|_| fill()))
            }

            #[ownership]
            pub(crate) fn handoff() -> f64 {
                let plain = new!(Plain { pair: pair() });
                autoreleasepool!(each(|| consume(black_box(&plain).current())))
            }

            pub(crate) fn pooled_return() -> f64 {
                let plain = new!(Plain { pair: pair() });
                each(|| autoreleasepool!(consume(black_box(&plain).current())))
            }

            pub(crate) fn read_field() -> f64 {
                let holder = new!(Holder { pair: pair() });
                each(|| consume(black_box(&holder).pair()))
            }

            pub(crate) fn write_field() -> f64 {
                let (holder, other) = (new!(Holder { pair: pair() }), pair());
                each(|| black_box(&holder).set_pair(black_box(&other)))
            }

            pub(crate) fn protocol_call() -> f64 {
                let shape: Strong<dyn Shape> = Strong::from_ref(&*pair());
                each(|| consume(black_box(&shape).clone().area()))
            }

            pub(crate) fn downcast() -> f64 {
                let id = pair().to_id();
                each(|| consume(black_box(&id).downcast::<Pair>()))
            }

            pub(crate) fn associate<const OWNERS: usize>() -> f64 {
                static KEY: AssociationKey<Pair> = AssociationKey::strong();
                let (owners, value): (Vec<_>, _) = ((0..OWNERS).map(|_| pair()).collect(), pair());
                let set_and_get = |index: usize| {
                    owners[index].set_associated(&KEY, &value);
                    consume(owners[index].associated(&KEY));
                };
                (0..OWNERS).for_each(set_and_get);
                per_item(100_000, || scattered(100_000)
                    .map(|index| index % OWNERS).for_each(set_and_get))
            }

            fn build(depth: u32, parent: Option<&Node>,
                leaves: &mut Vec<Strong<Node>>) -> Strong<Node> {
                let node = new!(Node { value: 1, parent: parent.map(Strong::from_ref),
                    left: None, right: None });
                if depth == 1 {
                    leaves.push(node.clone());
                } else {
                    node.set_left(build(depth - 1, Some(&node), leaves));
                    node.set_right(build(depth - 1, Some(&node), leaves));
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
                            next = node.parent();
                        }
                    }
                    assert_eq!(sum, u64::from(depth) << (depth - 1));
                    drop(root);
                })
            }
        }
    };
}

workloads!(confined []);
workloads!(atomic[atomic]);
