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
    assert_eq!(
        cache.iter().map(|(key, leaf)| (&**key, leaf.value)).collect::<Vec<_>>(),
        [("kept", 0)]
    );
    assert!(cache.remove("kept").is_some() && cache.is_empty());
}

#[test]
fn weak_collections_hold_tagged_values_and_skip_dying_objects() {
    let mut set = WeakSet::<dyn Object>::new();
    assert!(
        set.insert(&*Number::new(1))
            && !set.insert(&*Number::new(1))
            && set.insert(&*Text::new("1"))
    );
    assert_eq!(set.len(), 2);
    let journal = Journal::new();
    drop(Node::new_with_hook(&journal, "dying", |this| {
        this.witness.journal.note(WeakSet::from_iter([this]).len().to_string());
    }));
    assert_eq!(journal.take(), "0 dying");
}
