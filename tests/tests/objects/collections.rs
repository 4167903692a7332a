use std::cell::{Cell, RefCell};

use super::*;

fn leaves(count: u64) -> Vec<Strong<Leaf>> {
    (0..count).map(|value| new!(Leaf { value })).collect()
}

#[test]
fn a_weak_set_keeps_insertion_order_through_deaths_and_sweeps() {
    let mut leaves = leaves(100);
    let mut set: WeakSet<Leaf> = leaves.iter().map(|leaf| &**leaf).collect();
    assert!(!set.insert(&leaves[0]) && set.remove(&leaves[0]) && !set.remove(&leaves[0]));
    leaves.retain(|leaf| leaf.value.is_multiple_of(25));
    assert!(set.insert(&leaves[0]));
    for _ in 0..2 {
        assert_eq!(set.iter().map(|leaf| leaf.value).collect::<Vec<_>>(), [25, 50, 75, 0]);
        assert!(
            set.len() == 4
                && leaves.iter().all(|leaf| set.contains(leaf) && debug::retain_count(leaf) == 1)
        );
        set.purge();
    }
    leaves.clear();
    assert!(set.is_empty() && !set.contains(&new!(Leaf { value: 0 })));
}

#[test]
fn a_weak_key_map_drops_the_values_of_dead_keys() {
    let (journal, mut keys) = (Journal::new(), leaves(2));
    let mut map = WeakKeyMap::<Leaf, Witness>::new();
    map.insert(&keys[0], journal.witness("replaced"));
    map.insert(&keys[1], journal.witness("orphaned"));
    assert_eq!(map.insert(&keys[0], journal.witness("kept")).unwrap().name, "replaced");
    keys.pop();
    map.purge();
    map.get_mut(&keys[0]).unwrap().name.push('!');
    assert_eq!(
        (journal.take(), map.len(), &*map.get(&keys[0]).unwrap().name),
        ("replaced orphaned".into(), 1, "kept!")
    );
}

#[test]
fn a_weak_value_map_forgets_dead_values() {
    let mut values = leaves(2);
    let mut cache = WeakValueMap::<String, Leaf>::new();
    cache.insert("kept".into(), &values[0]);
    cache.insert("lost".into(), &values[1]);
    values.pop();
    assert!(
        cache.get("lost").is_none() && !cache.contains_key("lost") && cache.contains_key("kept")
    );
    assert!(cache.get("kept").unwrap().is_same(&values[0]));
    assert_eq!(
        cache.iter().map(|(key, leaf)| (&**key, leaf.value)).collect::<Vec<_>>(),
        [("kept", 0)]
    );
    assert!(cache.remove("kept").is_some() && cache.is_empty());
}

#[test]
fn a_weak_value_map_replaces_the_value_of_an_equal_key() {
    let (values, mut cache) = (leaves(2), WeakValueMap::<u8, Leaf>::new());
    assert!(cache.insert(1, &values[0]).is_none());
    assert_eq!(cache.insert(1, &values[1]).unwrap().value, 0);
    assert_eq!((cache.len(), cache.get(&1).unwrap().value), (1, 1));
}

#[test]
fn a_copy_of_a_weak_set_has_its_live_members_and_is_its_own() {
    let mut members = leaves(2000);
    let mut set: WeakSet<Leaf> = members.iter().map(|leaf| &**leaf).collect();
    members.retain(|leaf| leaf.value != 7);
    let copy = set.clone();
    set.clear();
    let listed = copy.to_vec();
    assert!(set.is_empty() && listed.len() == members.len());
    assert!(listed.iter().zip(&members).all(|(listed, member)| listed.is_same(member)));
}

#[test]
fn weak_maps_are_copied_and_printed_without_their_dead() {
    let mut objects = leaves(2);
    let (mut by_key, mut by_value) = (WeakKeyMap::<Leaf, _>::new(), WeakValueMap::<_, Leaf>::new());
    for leaf in &objects {
        by_key.insert(leaf, leaf.value);
        by_value.insert(leaf.value, leaf);
    }
    let set: WeakSet<Leaf> = objects.iter().map(|leaf| &**leaf).collect();
    objects.pop();
    let (by_key, by_value) = (by_key.clone(), by_value.clone());
    assert!(by_key.get(&objects[0]) == Some(&0) && by_value.contains_key(&0));
    let leaf = format!("<Leaf {:p}>", objects[0]);
    assert_eq!(
        format!("{set:?} {by_key:?} {by_value:?}"),
        format!("{{{leaf}}} {{{leaf}: 0}} {{0: {leaf}}}")
    );
}

#[test]
fn weak_collections_refuse_text_and_numbers_of_any_length() {
    fn in_generic_code<T: ?Sized + Object>(object: &T) -> [String; 3] {
        [
            panic_message(|| drop(WeakSet::from_iter([object]))),
            panic_message(|| _ = WeakKeyMap::new().insert(object, 0)),
            panic_message(|| drop(WeakValueMap::new().insert(0, object))),
        ]
    }
    let messages = [
        in_generic_code(&*Number::new(1)),
        in_generic_code(&*Number::new(i64::MAX).to_id()),
        in_generic_code(&*Text::new("1").to_id()),
        in_generic_code(&*Text::new("long enough for the heap")),
    ];
    assert!(
        messages.as_flattened().iter().all(|message| message.contains("a short one never dies"))
    );
}

#[test]
fn a_dying_object_is_not_stored() {
    let journal = Journal::new();
    drop(Node::new_with_hook(&journal, "dying", |this| {
        this.witness.journal.note(WeakSet::from_iter([this]).len().to_string());
    }));
    assert_eq!(journal.take(), "0 dying");
}

#[test]
fn a_dying_key_finds_its_own_entry_and_no_other() {
    thread_local! {
        static MAP: RefCell<WeakKeyMap<Node, &'static str>> = const { RefCell::new(WeakKeyMap::new()) };
        static SET: RefCell<WeakSet<Node>> = const { RefCell::new(WeakSet::new()) };
    }
    let journal = Journal::new();
    let leaving = |name| {
        Node::new_with_hook(&journal, name, |this| {
            let value = MAP.with_borrow_mut(|map| map.remove(this));
            let was_member = SET.with_borrow_mut(|set| set.remove(this));
            this.witness.journal.note(format!("{value:?} {was_member}"));
        })
    };
    let enter = |node: &Node, value| {
        MAP.with_borrow_mut(|map| map.insert(node, value));
        SET.with_borrow_mut(|set| set.insert(node));
    };
    enter(&leaving("member"), "own");
    assert_eq!(journal.take(), r#"Some("own") true member"#);

    // The stranger is likely to have the address of the dead key.
    enter(&Node::new(&journal, "gone"), "stale");
    let stranger = leaving("stranger");
    WeakSet::<Node>::new().insert(&stranger);
    drop(stranger);
    assert_eq!(journal.take(), "gone None false stranger");
}

thread_local! {
    static IS_LOCKED: Cell<bool> = const { Cell::new(false) };
    static TOKENS: Cell<usize> = const { Cell::new(0) };
}

/// It must not be dropped inside `locked`.
#[derive(PartialEq, Eq, Hash)]
struct Token(u64);

impl Token {
    fn new(number: u64) -> Self {
        TOKENS.set(TOKENS.get() + 1);
        Self(number)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        assert!(!IS_LOCKED.replace(false), "dropped under the caller's lock");
        TOKENS.set(TOKENS.get() - 1);
    }
}

fn locked<R>(work: impl FnOnce() -> R) -> R {
    IS_LOCKED.set(true);
    let result = work();
    IS_LOCKED.set(false);
    result
}

#[test]
fn insertion_drops_nothing_of_other_entries_and_they_do_not_pile_up() {
    let (mut by_key, mut by_value) = (WeakKeyMap::<Leaf, _>::new(), WeakValueMap::<_, Leaf>::new());
    for generation_size in [1, 3000, 1, 7] {
        let mut alive = Vec::new();
        for value in 0..9000 {
            if alive.len() == generation_size {
                alive.clear();
            }
            let leaf = new!(Leaf { value });
            locked(|| by_key.insert(&leaf, Token::new(value)));
            locked(|| by_value.insert(Token::new(value), &leaf));
            alive.push(leaf);
        }
        assert!(TOKENS.get() <= 8 * generation_size + 32, "{} are left", TOKENS.get());
        drop(alive);
        drop(locked(|| (by_key.take_dead(), by_value.take_dead())));
        assert_eq!(TOKENS.get(), 0);
    }
}

#[test]
fn values_do_not_pile_up_when_every_key_dies_on_another_thread() {
    let mut map = WeakKeyMap::<arc_tests::atomic::Leaf, _>::new();
    for _ in 0..40 {
        let keys: Vec<_> = (0..100).map(|value| new!(arc_tests::atomic::Leaf { value })).collect();
        for key in &keys {
            map.insert(key, Token::new(0));
        }
        arc_tests::on_new_thread(|| drop(keys));
        assert!(TOKENS.get() < 1500);
    }
    drop(map);
    assert_eq!(TOKENS.get(), 0);
}
