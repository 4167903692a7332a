use std::ptr::{from_ref, null, null_mut};
use std::sync::atomic::AtomicPtr;

use arc_runtime::{bridge, objc_abi::*};

use super::*;

#[test]
fn c_makes_the_last_release_of_a_rust_object() {
    let journal = Journal::new();
    let parent = Node::new_with_hook(&journal, "parent", |node| node.witness.journal.note("hook"));
    parent.set_child(Node::new(&journal, "child"));
    let (weak, mut variable) = (parent.to_weak(), null_mut());
    // SAFETY: each release gives up a reference made here, and the variable is destroyed once.
    unsafe {
        let pointer = objc_retain(objc_initWeak(&raw mut variable, bridge::unretained(&parent)));
        assert_eq!(debug::retain_count(&parent), 2);
        drop(parent);
        assert_eq!(objc_loadWeakRetained(&raw mut variable), pointer);
        objc_release(pointer);
        objc_release(pointer);
        assert!(weak.load().is_none() && objc_loadWeakRetained(&raw mut variable).is_null());
        objc_destroyWeak(&raw mut variable);
    }
    assert_eq!(journal.take(), "hook parent child");
}

#[test]
fn pools_of_both_kinds_nest() {
    let journal = Journal::new();
    let token = objc_autoreleasePoolPush();
    drop(Node::named(&journal, "rust-in-c"));
    autoreleasepool!({
        // SAFETY: the pool takes the reference.
        unsafe { objc_autorelease(bridge::retained(Node::new(&journal, "c-in-rust"))) };
        assert_eq!((arc_pending_releases(), debug::pools().pending()), (2, 2));
    });
    assert_eq!(journal.take(), "c-in-rust");
    // SAFETY: nothing in the pool is used again.
    unsafe { objc_autoreleasePoolPop(token) };
    assert_eq!(journal.take(), "rust-in-c");
}

#[test]
fn the_address_of_a_typed_key_is_another_key_in_c() {
    static TITLE: AssociationKey<Text> = AssociationKey::strong();
    let owner = new!(Leaf { value: 0 });
    let (pointer, key) = (bridge::unretained(&owner), from_ref(&TITLE).cast());
    // SAFETY: the owner is held, and the values are tagged.
    unsafe {
        objc_setAssociatedObject(pointer, key, arc_number_new(7), OBJC_ASSOCIATION_RETAIN);
        assert!(owner.associated(&TITLE).is_none());
        owner.set_associated(&TITLE, Text::new("title"));
        assert_eq!(objc_getAssociatedObject(pointer, key), arc_number_new(7));
        objc_removeAssociatedObjects(pointer);
    }
    assert!(owner.associated(&TITLE).is_none());
}

#[test]
fn a_block_is_its_own_copy() {
    let block = Block::<dyn Fn() -> u32 + Send + Sync>::new(|| 7);
    let owner = new!(Leaf { value: 0 });
    let [pointer, value] = [bridge::unretained(&owner), bridge::unretained(&block)];
    // SAFETY: both are held.
    unsafe { objc_setAssociatedObject(pointer, null(), value, OBJC_ASSOCIATION_COPY) };
    assert_eq!(debug::retain_count(&block), 2);
    drop(owner);
    assert_eq!(debug::retain_count(&block), 1);
}

#[test]
fn a_rust_class_cannot_be_copied_from_c() {
    in_child_process(&[], || {
        let leaf = bridge::retained(new!(Leaf { value: 0 }));
        // SAFETY: it is held.
        unsafe { objc_setAssociatedObject(leaf, null(), leaf, OBJC_ASSOCIATION_COPY) };
    })
    .assert_fatal("cannot copy a \"Leaf\"");
}

#[test]
fn rust_holds_an_object_of_a_c_class() {
    // SAFETY: the name is a C string, and the handle takes the new object's reference.
    let object: Id = unsafe {
        let class = arc_class_new(c"Widget".as_ptr(), 8, ARC_ATOMIC, None, None);
        bridge::transfer(arc_object_new(class)).unwrap()
    };
    let weak = object.to_weak();
    assert!(object.class_name() == "Widget" && object.downcast::<Leaf>().is_none());
    drop(object);
    assert!(weak.load().is_none());
}

/// In Rust as well as in C, so that `ThreadSanitizer` sees it.
#[test]
fn threads_store_and_load_one_weak_variable() {
    let (variable, journal, rounds) = (AtomicPtr::default(), Journal::new(), scaled(5000));
    let race = || {
        for _ in 0..rounds {
            let node = arc_tests::atomic::Node::new(&journal, "raced");
            // SAFETY: the node is held for the store, and the handle takes the load's reference.
            let loaded: Option<Strong<arc_tests::atomic::Node>> = unsafe {
                objc_storeWeak(variable.as_ptr(), bridge::unretained(&node));
                drop(node);
                bridge::transfer(objc_loadWeakRetained(variable.as_ptr()))
            };
            assert!(loaded.is_none_or(|node| node.name() == "raced"));
        }
    };
    std::thread::scope(|scope| [(); 3].map(|()| scope.spawn(race)).map(|run| run.join().unwrap()));
    // SAFETY: the threads have ended.
    unsafe { objc_destroyWeak(variable.as_ptr()) };
    assert_eq!(journal.count(), 3 * rounds);
}
