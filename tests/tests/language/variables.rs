use arc_runtime::{debug, prelude::*};
use arc_tests::Journal;
use arc_tests::confined::Node;

#[ownership]
#[test]
fn a_strong_variable_retains_any_source_and_leaves_it_usable() {
    let node = Node::new(&Journal::new(), "node");
    let (borrowed, handle, optional, weak) = (&*node, &node, Some(node.clone()), node.to_weak());
    #[__strong]
    let from_handle = node;
    #[__strong]
    let from_borrow = borrowed;
    #[__strong]
    let from_borrowed_handle = handle;
    #[__strong]
    let from_place = *node;
    #[__strong]
    let from_option = optional;
    #[__strong]
    let Some(from_weak) = weak else { panic!("the node is alive") };
    #[__strong]
    let nothing: Option<Strong<Node>> = None;
    assert_eq!(debug::retain_count(&node), 8);
    let all = [
        from_handle,
        from_borrow,
        from_borrowed_handle,
        from_place,
        from_option.unwrap(),
        from_weak,
    ];
    assert!(
        all.iter().all(|handle| handle.is_same(&node)) && nothing.is_none() && optional.is_some()
    );
}

#[ownership]
#[test]
fn a_weak_variable_is_a_weak_handle() {
    let node = Node::new(&Journal::new(), "node");
    #[__weak]
    let watcher = node;
    #[__weak]
    let copy = watcher;
    #[__weak]
    let from_getter = node.child();
    #[__weak]
    let mut later: Weak<Node> = None;
    assert!(later.is_nil() && from_getter.is_nil());
    later = node.to_weak();
    assert!(debug::retain_count(&node) == 1 && copy.load().is_some());
    drop(node);
    assert!(watcher.is_nil() && copy.is_nil() && later.is_nil());
}

#[test]
fn an_autoreleasing_variable_lasts_as_long_as_its_pool() {
    let journal = Journal::new();
    autoreleasepool!({
        let mut nodes: Vec<&Node> = Vec::new();
        for name in ["first", "second"] {
            #[__autoreleasing]
            let node = Node::new(&journal, name);
            nodes.push(node);
        }
        #[__autoreleasing]
        let missing: Option<&Node> = nodes[0].child();
        assert!(missing.is_none() && debug::retain_count(nodes[0]) == 1 && journal.count() == 0);
    });
    assert_eq!(journal.take(), "second first");
}

#[test]
fn an_optional_autoreleasing_variable_lends_its_object() {
    #[ownership]
    fn name_of_child(parent: &Node) -> Option<String> {
        #[__autoreleasing]
        let child = parent.child();
        child.map(|child| child.name().to_owned())
    }
    let parent = Node::new(&Journal::new(), "parent");
    parent.set_child(Node::new(&Journal::new(), "child"));
    autoreleasepool!({
        #[__autoreleasing]
        let child = parent.child();
        assert_eq!(
            (child.unwrap().name(), name_of_child(&parent)),
            ("child", Some("child".into()))
        );
    });
}

#[test]
fn with_no_pool_in_sight_it_goes_to_the_callers() {
    #[ownership]
    fn callee(journal: &Journal) {
        #[__autoreleasing]
        let node = Node::new(journal, "node");
        journal.note(format!("read-{}", node.name()));
    }
    let journal = Journal::new();
    autoreleasepool!({
        callee(&journal);
        journal.note("returned");
    });
    assert_eq!(journal.take(), "read-node returned node");
}

#[ownership]
#[test]
fn qualifiers_work_under_cfg_and_cfg_attr() {
    let node = Node::new(&Journal::new(), "node");
    #[cfg(false)]
    #[__autoreleasing]
    let absent = does_not_exist();
    #[cfg_attr(true, __weak)]
    #[cfg_attr(false, __strong)]
    let watcher = node;
    assert!(!watcher.is_nil() && debug::retain_count(&node) == 1);
}

#[test]
fn temporaries_of_a_pools_tail_go_before_the_pool() {
    let length = autoreleasepool!({
        #[__autoreleasing]
        let node = Node::new(&Journal::new(), "node");
        std::cell::RefCell::new(node).borrow().name().len()
    });
    assert_eq!(length, 4);
}

#[ownership]
#[test]
#[deny(unused_variables, unfulfilled_lint_expectations)]
fn qualified_variables_draw_only_the_warnings_they_should() {
    let journal = Journal::new();
    autoreleasepool!({
        #[__autoreleasing]
        let never_read = Node::new(&journal, "pooled");
        #[expect(deprecated, reason = "the warning is under test")]
        #[__weak]
        let unowned = Node::new(&journal, "unowned");
        assert!(unowned.load().is_none());
    });
    assert_eq!(journal.take(), "unowned pooled");
}

#[test]
fn an_out_parameter_is_pooled_only_while_a_pool_is_open() {
    #[ownership]
    fn fail(journal: &Journal, #[__autoreleasing] error: &mut Option<Strong<Node>>) {
        *error = Some(Node::new(journal, "error"));
    }
    let journal = Journal::new();
    fail(&journal, &mut None);
    assert_eq!((journal.take().as_str(), debug::pools().pending()), ("error", 0));
    autoreleasepool!({
        fail(&journal, &mut None);
        assert_eq!(journal.take(), "");
    });
    assert_eq!(journal.take(), "error");
}
