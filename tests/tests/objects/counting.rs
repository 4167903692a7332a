use super::*;

#[test]
fn handles_are_one_word_and_the_header_16_bytes() {
    assert_eq!(
        [size_of::<Strong<Node>>(), size_of::<Option<Strong<Node>>>(), size_of::<Weak<Node>>()],
        [size_of::<usize>(); 3]
    );
    assert_eq!(size_of::<Leaf>(), 16 + 8);
}

#[test]
fn the_last_release_deallocates() {
    let journal = Journal::new();
    let first = Node::new(&journal, "node");
    let (second, third) = (first.clone(), Strong::from_ref(&*first));
    assert_eq!(debug::retain_count(&first), 3);
    drop((first, second));
    assert_eq!((debug::retain_count(&*third), journal.count()), (1, 0));
    drop(third);
    assert_eq!(journal.take(), "node");
}

#[test]
fn the_count_spills_and_comes_back_exactly() {
    let journal = Journal::new();
    let node = Node::new(&journal, "node");
    let (weak, id) = (node.to_weak(), node.to_id());
    let (mut handles, mut ids, mut most_spilled) = (Vec::new(), Vec::new(), 0);
    for round in 1..=100_000 {
        handles.extend([node.clone(), weak.load().unwrap()]);
        ids.push(id.clone());
        assert_eq!(debug::retain_count(&node), 2 + 3 * round);
        most_spilled = most_spilled.max(debug::side_table_count(&node));
    }
    assert!(most_spilled > 150_000);
    drop((ids, id));
    while let Some(handle) = handles.pop() {
        assert_eq!(debug::retain_count(&handle), handles.len() + 2);
    }
    assert_eq!((debug::side_table_count(&node), journal.count()), (0, 0));
    drop(node);
    assert_eq!(journal.take(), "node");
}

#[test]
fn reading_a_field_spills_too() {
    let journal = Journal::new();
    let (parent, child) = (Node::new(&journal, "parent"), Node::new(&journal, "child"));
    parent.set_child(&child);
    child.set_parent(&parent);
    let handles: Vec<_> = (0..140_000).map(|_| (parent.child(), child.parent())).collect();
    assert_eq!([&parent, &child].map(debug::retain_count), [140_001, 140_002]);
    assert!(debug::side_table_count(&parent) > 0 && debug::side_table_count(&child) > 0);
    drop((handles, child, parent));
    assert_eq!(journal.take(), "parent child");
}

#[test]
fn over_aligned_and_large_objects_work() {
    class!({
        #[repr(align(256))]
        struct Aligned {
            bytes: [u8; 1000],
        }
    });
    let objects: Vec<_> = (0..10).map(|byte| new!(Aligned { bytes: [byte; 1000] })).collect();
    assert!(objects.iter().all(|object| Strong::as_ptr(object).addr().is_multiple_of(256)));
    assert_eq!(objects[9].to_weak().load().unwrap().bytes[999], 9);
}

#[test]
fn a_clone_of_a_heap_text_or_number_is_counted() {
    let (text, number) = (Text::new("too long to be a tagged value"), Number::new(i64::MAX));
    let counts = || (debug::retain_count(&text), debug::retain_count(&number));
    let clones = (text.clone(), number.clone());
    assert_eq!(counts(), (2, 2));
    drop(clones);
    assert_eq!(counts(), (1, 1));
}
