//! `Array` and `Dictionary`, against a model and under re-entry.

use std::cell::Cell;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

thread_local!(static MEDDLE: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) });

fn meddle() {
    if let Some(meddle) = MEDDLE.take() {
        meddle();
    }
}

class!({
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    struct Item {
        id: usize,
    }
});

#[ownership]
impl Item {
    fn dealloc(&self) {
        meddle();
    }
}

/// Its hashes collide, and comparing it meddles.
#[derive(Clone, Debug, Eq)]
struct Key(usize);

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.0 % 2);
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        meddle();
        self.0 == other.0
    }
}

fn ids(items: impl IntoIterator<Item = Strong<Item>>) -> Vec<usize> {
    items.into_iter().map(|item| item.id).collect()
}

fn id(item: Option<Strong<Item>>) -> Option<usize> {
    item.map(|item| item.id)
}

fn steps() -> impl Strategy<Value = Vec<(u8, usize, usize)>> {
    prop::collection::vec((0..15_u8, 0..8_usize, 0..6_usize), 0..60)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 64, failure_persistence: None,
        ..Config::default() })]

    #[test]
    fn an_array_is_a_vec(steps in steps()) {
        let items: Vec<_> = (0..6).map(|id| new!(Item { id })).collect();
        let (array, mut model, mut snapshots) = (Array::<Item>::new(), Vec::new(), Vec::new());
        for (step, index, item) in steps {
            match step {
                0 if index <= model.len() => {
                    array.insert(index, &items[item]);
                    model.insert(index, item);
                }
                1 if index < model.len() => {
                    let old = std::mem::replace(&mut model[index], item);
                    assert_eq!(array.replace(index, &items[item]).id, old);
                }
                2 => assert_eq!(id(array.remove(index)), (index < model.len()).then(|| model.remove(index))),
                3 => assert_eq!(id(array.pop()), model.pop()),
                4 => {
                    assert_eq!(array.remove_object(&items[item]), model.contains(&item));
                    model.retain(|id| *id != item);
                }
                5 => {
                    array.retain(|kept| kept.id <= index);
                    model.retain(|id| *id <= index);
                }
                6 => {
                    array.sort_by(|left, right| (left.id / 2).cmp(&(right.id / 2)));
                    model.sort_by_key(|id| id / 2);
                }
                7 => {
                    array.truncate(index);
                    model.truncate(index);
                }
                8 => snapshots.push((array.iter(), array.clone(), model.clone())),
                9 => drop(snapshots.pop()),
                10 => {
                    array.reverse();
                    model.reverse();
                }
                _ => {
                    array.push(&items[item]);
                    model.push(item);
                }
            }
            assert_eq!((array.len(), id(array.get(index))), (model.len(), model.get(index).copied()));
            assert_eq!(array.index_of_object(&items[item]), model.iter().position(|id| *id == item));
            assert_eq!((array.is_empty(), array.contains_object(&items[item])), (model.is_empty(), model.contains(&item)));
            assert_eq!(
                [array.first(), array.last(), array.iter().nth(index)].map(id),
                [model.first(), model.last(), model.get(index)].map(Option::<&usize>::copied)
            );
        }
        let hasher = RandomState::new();
        for (_, copy, old) in &snapshots {
            assert_eq!((array == *copy, array.cmp(copy)), (model == *old, model.cmp(old)));
            assert_eq!(array.partial_cmp(copy), model.partial_cmp(old));
            assert_eq!(hasher.hash_one(&array) == hasher.hash_one(copy), model == *old);
        }
        assert_eq!(format!("{array:?}"), format!("{:?}", array.to_vec()));
        assert_eq!(ids(array), model);
        for (snapshot, copy, model) in snapshots {
            assert_eq!((ids(snapshot), ids(copy)), (model.clone(), model));
        }
        assert!(items.iter().all(|item| debug::retain_count(item) == 1));
    }

    #[test]
    fn a_dictionary_is_a_hash_map(steps in steps()) {
        let items: Vec<_> = (0..6).map(|id| new!(Item { id })).collect();
        let (map, mut model, mut copies) = (Dictionary::<Key, Item>::new(), HashMap::new(), Vec::new());
        for (step, key, item) in steps {
            match step {
                0..3 => assert_eq!(id(map.remove(&Key(key))), model.remove(&key)),
                3 => assert_eq!(
                    map.get_or_insert_with(Key(key), || &items[item]).id,
                    *model.entry(key).or_insert(item)
                ),
                4 => {
                    map.retain(|_, kept| kept.id != item);
                    model.retain(|_, id| *id != item);
                }
                5 if key == 0 => {
                    map.clear();
                    model.clear();
                }
                6 => copies.push((map.clone(), model.clone())),
                _ => assert_eq!(id(map.insert(Key(key), &items[item])), model.insert(key, item)),
            }
            assert_eq!((map.len(), id(map.get(&Key(item)))), (model.len(), model.get(&item).copied()));
            assert_eq!((map.is_empty(), map.contains_key(&Key(item))), (model.is_empty(), model.contains_key(&item)));
        }
        for (copy, old) in &copies {
            assert_eq!((map == *copy, *copy == map), (model == *old, model == *old));
        }
        copies.push((map, model));
        for (map, model) in copies {
            assert_eq!(map.iter().map(|(key, item)| (key.0, item.id)).collect::<HashMap<_, _>>(), model);
        }
        assert!(items.iter().all(|item| debug::retain_count(item) == 1));
    }
}

#[test]
fn a_dealloc_finds_the_removal_complete() {
    let removals: [fn(&Array<Item>); 4] = [
        Array::clear,
        |array| array.truncate(0),
        |array| array.retain(|_| false),
        |array| drop(array.pop()),
    ];
    for remove in removals {
        let array = Rc::new(Array::from([new!(Item { id: 0 })]));
        let same = Rc::clone(&array);
        MEDDLE.set(Some(Box::new(move || same.push(new!(Item { id: 10 + same.len() })))));
        remove(&array);
        assert_eq!(ids(&*array), [10]);
    }
}

#[test]
fn a_key_may_change_the_dictionary_or_panic() {
    let map = Rc::new(Dictionary::from([(Key(0), new!(Item { id: 0 }))]));
    let same = Rc::clone(&map);
    MEDDLE.set(Some(Box::new(move || {
        same.clear();
        same.insert(Key(2), new!(Item { id: 1 }));
    })));
    assert_eq!(id(map.insert(Key(2), new!(Item { id: 2 }))), Some(1));
    MEDDLE.set(Some(Box::new(|| panic!("meddled"))));
    assert_eq!(panic_message(|| drop(map.remove(&Key(2)))), "meddled");
    assert_eq!(format!("{map:?}"), "{Key(2): Item { id: 2 }}");
}

#[test]
fn keys_of_every_small_type_come_back_as_they_went_in() {
    fn check<K: Hash + Ord + Clone + std::fmt::Debug>(keys: [K; 2]) {
        let map = Dictionary::from([0, 1].map(|id| (keys[id].clone(), new!(Item { id }))));
        let copy = map.clone();
        assert_eq!(id(map.remove(&keys[1])), Some(1));
        let mut found: Vec<_> = copy.keys().collect();
        found.sort();
        assert_eq!((found, id(map.get(&keys[0]))), (keys.into(), Some(0)));
    }
    check([i8::MIN, -1]);
    check([1, u16::MAX]);
    check([i32::MIN, 0]);
    check([1 << 32, u64::MAX]);
    check([0, usize::MAX]);
    check([1 << 64, u128::MAX]);
    check([(1_u8, 2_u16), (3, 4)]);
    check([Box::new(1), Box::new(2)]);
}

#[test]
fn a_walk_that_has_begun_goes_on_from_there() {
    let array: Array<Item> = (0..4).map(|id| new!(Item { id })).collect();
    let (mut walk, mut seen) = (array.iter(), Vec::new());
    assert_eq!((id(walk.next()), id(walk.next_back())), (Some(0), Some(3)));
    walk.for_each(|item| {
        array.clear();
        seen.push(item.id);
    });
    assert_eq!(seen, [1, 2]);
}

#[test]
fn a_bad_index_panics_and_leaves_the_array_usable() {
    let array = Array::from([new!(Item { id: 0 })]);
    assert_eq!(panic_message(|| array.swap(0, 1)), "index 1 is out of bounds for an array of 1");
    assert_eq!(ids(&array), [0]);
}
