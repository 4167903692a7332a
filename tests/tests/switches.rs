//! The switches in the environment.

use arc_runtime::prelude::*;
use arc_tests::confined::{Leaf, Node, autorelease};
use arc_tests::{Journal, in_child_process};

const MISSING_POOLS: &str = "ARC_DEBUG_MISSING_POOLS";

const FIRST_SITE: u32 = line!() + 4;
fn autorelease_at_two_sites() {
    let (journal, holder) = (Journal::new(), Node::new(&Journal::new(), "holder"));
    for _ in 0..3 {
        holder.set_draft(Node::new(&journal, "draft"));
        autorelease(&*new!(Leaf { value: 0 }));
        autoreleasepool!(autorelease(&*holder));
    }
}

#[test]
fn a_missing_pool_is_reported_once_for_each_site() {
    let stderr =
        in_child_process(&[(MISSING_POOLS, "Yes")], autorelease_at_two_sites).assert_success();
    assert_eq!(stderr.matches("MISSING POOL").count(), 2, "{stderr}");
    assert!(
        stderr.contains(&format!("class Node was autoreleased at {}:{FIRST_SITE}:", file!())),
        "{stderr}"
    );
    assert!(stderr.contains("class Leaf was autoreleased at tests/src/fixtures.rs:"), "{stderr}");
}

#[test]
fn a_missing_pool_may_be_fatal() {
    in_child_process(&[(MISSING_POOLS, "fatal")], autorelease_at_two_sites)
        .assert_fatal("MISSING POOL");
}

#[test]
fn by_default_nothing_is_reported() {
    assert_eq!(in_child_process(&[], autorelease_at_two_sites).assert_success(), "");
}

#[test]
fn nor_is_anything_for_a_deep_pool_or_its_dump() {
    let fill_and_look = || {
        autoreleasepool!({
            (0..1000).for_each(|value| autorelease(&*new!(Leaf { value })));
            assert_eq!(arc_runtime::debug::pools().pending(), 1000);
        });
    };
    assert_eq!(in_child_process(&[], fill_and_look).assert_success(), "");
}

#[test]
fn an_unknown_value_is_named_once_with_the_valid_ones() {
    let stderr =
        in_child_process(&[(MISSING_POOLS, "loud\n")], autorelease_at_two_sites).assert_success();
    assert_eq!(stderr.lines().count(), 1, "{stderr}");
    assert!(
        stderr.contains(r#"ARC_DEBUG_MISSING_POOLS="loud\n"; valid values are no,"#)
            && stderr.contains("fatal")
    );
}

#[test]
fn each_new_high_water_mark_is_reported() {
    let stderr = in_child_process(&[("ARC_PRINT_POOL_HIGHWATER", "1")], || {
        for objects in [100, 300, 300, 400, 1000] {
            autoreleasepool!((0..objects).for_each(|value| autorelease(&*new!(Leaf { value }))));
        }
    })
    .assert_success();
    let marks: Vec<_> =
        stderr.split("mark of ").skip(1).filter_map(|rest| rest.split(' ').next()).collect();
    assert_eq!(marks, ["301", arc_tests::by_width("1008", "1001")]);
}
