//! Tagged values, blocks and weak collections.

use std::collections::HashMap;
use std::hint::black_box;
use std::rc::{self, Rc};
use std::sync::Arc;

use arc_runtime::prelude::*;

use super::harness::{Row, consume, each, per_item, row, scattered};
use super::ours::confined as ours;
use super::peers;

const SHORT: &str = "Title";
const PACKED: &str = "Settings2";
const LONG: &str = "A title that is far too long to be tagged";

pub(super) fn rows() -> Vec<Row> {
    vec![
        row("Make + read a small `Number`", || number(42), &[("Arc", || arc_number(42))]),
        row(
            "Make + read a large `Number`",
            || number(i64::MAX),
            &[("Arc", || arc_number(i64::MAX))],
        ),
        row("Make + read a `Text` of 5 bytes", || text(SHORT), &[("Arc", || arc_text(SHORT))]),
        row("Make + read a `Text` of 9 letters", || text(PACKED), &[("Arc", || arc_text(PACKED))]),
        row("Make + read a `Text` of 41 bytes", || text(LONG), &[("Arc", || arc_text(LONG))]),
        row(
            "Sort 10,000 short texts",
            || sort(Text::new),
            &[("Arc", || sort(|text| Arc::<str>::from(text)))],
        ),
        row(
            "Make + free a block with a weak capture",
            || each_new(block),
            &[("Rc", || each_new(rc_block))],
        ),
        row("Call a block with a weak capture", call_block, &[("Rc", call_rc_block)]),
        row("Notify a weak set of 8", notify::<8>, &[("Vec", rc_notify::<8>)]),
        row("Notify a weak set of 100,000", notify::<100_000>, &[("Vec", rc_notify::<100_000>)]),
        row("Insert + find in a weak-key map of 8", key_map::<8>, &[("HashMap", rc_key_map::<8>)]),
        row(
            "Insert + find in a weak-key map of 100,000",
            key_map::<100_000>,
            &[("HashMap", rc_key_map::<100_000>)],
        ),
        row(
            "Insert + find in a weak-value map of 100,000",
            value_map,
            &[("HashMap", rc_value_map)],
        ),
    ]
}

fn number(value: i64) -> f64 {
    each(|| consume(black_box(Number::new(black_box(value))).as_i64()))
}

fn arc_number(value: i64) -> f64 {
    each(|| consume(*black_box(Arc::new(black_box(value)))))
}

fn text(text: &str) -> f64 {
    each(|| black_box(Text::new(black_box(text))).with_str(|text| consume(text.as_bytes().first())))
}

fn arc_text(text: &str) -> f64 {
    each(|| consume(black_box(Arc::<str>::from(black_box(text))).as_bytes().first()))
}

fn sort<T: Ord>(make: impl Fn(&str) -> T) -> f64 {
    let mut texts: Vec<_> =
        scattered(10_000).map(|number| make(&format!("row{}", number * 37))).collect();
    per_item(texts.len(), || texts.sort_unstable())
}

fn block() -> impl Fn() -> Strong<Block<dyn Fn(u64) -> u64>> {
    let pair = ours::pair();
    move || {
        Block::new(capture!(
            [weak(pair)],
            |value| if black_box(&pair).is_same(&pair) { value } else { 0 },
            or = 0
        ))
    }
}

fn rc_block() -> impl Fn() -> Rc<dyn Fn(u64) -> u64> {
    let pair = peers::rc::pair();
    move || {
        let weak = Rc::downgrade(&pair);
        Rc::new(move |value| {
            weak.upgrade()
                .map_or(0, |pair| if Rc::ptr_eq(black_box(&pair), &pair) { value } else { 0 })
        })
    }
}

fn each_new<B, Make: Fn() -> B>(maker: fn() -> Make) -> f64 {
    let make = maker();
    each(|| consume(make()))
}

fn call_block() -> f64 {
    let make = block();
    let block = make();
    each(|| consume(black_box(&block)(1)))
}

fn call_rc_block() -> f64 {
    let make = rc_block();
    let block = make();
    each(|| consume(black_box(&block)(1)))
}

/// Times `pass`, which visits `count` items, often enough for 200,000 in all.
fn passes(count: usize, mut pass: impl FnMut()) -> f64 {
    let turns = 200_000 / count;
    per_item(turns * count, || (0..turns).for_each(|_| pass()))
}

fn many<P>(count: usize, make: fn() -> P) -> Vec<P> {
    (0..count).map(|_| make()).collect()
}

fn notify<const COUNT: usize>() -> f64 {
    let observers = many(COUNT, ours::pair);
    let set: WeakSet<_> = observers.iter().map(|observer| &**observer).collect();
    passes(COUNT, || black_box(&set).to_vec().into_iter().for_each(consume))
}

fn rc_notify<const COUNT: usize>() -> f64 {
    let observers = many(COUNT, peers::rc::pair);
    let list: Vec<_> = observers.iter().map(Rc::downgrade).collect();
    let snapshot = || black_box(&list).iter().filter_map(rc::Weak::upgrade).collect::<Vec<_>>();
    passes(COUNT, || snapshot().into_iter().for_each(consume))
}

fn key_map<const COUNT: usize>() -> f64 {
    let keys = many(COUNT, ours::pair);
    passes(COUNT, || {
        let mut map = WeakKeyMap::new();
        (0..COUNT).for_each(|index| consume(map.insert(&*keys[index], index)));
        scattered(COUNT).for_each(|index| consume(map.get(&keys[index])));
    })
}

fn rc_key_map<const COUNT: usize>() -> f64 {
    let keys = many(COUNT, peers::rc::pair);
    passes(COUNT, || {
        let mut map = HashMap::new();
        (0..COUNT).for_each(|index| {
            consume(map.insert(Rc::as_ptr(&keys[index]), (Rc::downgrade(&keys[index]), index)));
        });
        scattered(COUNT).for_each(|index| consume(map.get(&Rc::as_ptr(&keys[index]))));
    })
}

fn value_map() -> f64 {
    let values = many(100_000, ours::pair);
    passes(values.len(), || {
        let mut map = WeakValueMap::new();
        (0..values.len()).for_each(|index| consume(map.insert(index, &*values[index])));
        scattered(values.len()).for_each(|index| consume(map.get(&index)));
    })
}

fn rc_value_map() -> f64 {
    let values = many(100_000, peers::rc::pair);
    passes(values.len(), || {
        let mut map = HashMap::new();
        (0..values.len())
            .for_each(|index| consume(map.insert(index, Rc::downgrade(&values[index]))));
        scattered(values.len())
            .for_each(|index| consume(map.get(&index).and_then(rc::Weak::upgrade)));
    })
}
