use std::hash::{BuildHasher, RandomState};

use arc_runtime::{debug, prelude::*};
use arc_tests::by_width;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn the_limits_of_tagging_are_as_documented() {
    for (text, is_tagged) in [
        ("", true),
        (by_width("\0é✓!", "\0é"), true),
        (by_width("qQZ09azAZ", "qZ0_"), true),
        (by_width("12345678!", "123!"), false),
        (by_width("ten4567890", "five5"), false),
    ] {
        assert_eq!(debug::is_tagged(&Text::new(text)), is_tagged, "{text}");
    }
    let edge = 1 << by_width(55, 27);
    for (value, is_tagged) in [(edge - 1, true), (edge, false), (-edge, true), (-edge - 1, false)] {
        assert_eq!(
            (debug::is_tagged(&Number::new(value)), Number::new(value).as_i64()),
            (is_tagged, value)
        );
    }
}

#[test]
fn a_tagged_value_works_wherever_an_object_does() {
    let id = Text::new("tag").to_id();
    let watcher = id.to_weak();
    assert_eq!((debug::retain_count(&id), id.class_name()), (usize::MAX, "Text"));
    drop(id);
    let id = watcher.load().unwrap();
    assert!(id.downcast::<Number>().is_none() && *id.downcast::<Text>().unwrap() == *"tag");
}

fn texts() -> impl Strategy<Value = String> {
    prop_oneof!["[a ]{2,11}", "[a-zA-Z0-9 _.]{0,11}", any::<String>(), "[\0a]{0,9}"]
}

fn numbers() -> impl Strategy<Value = i64> {
    (any::<i64>(), 0..64_u32).prop_map(|(value, shift)| value >> shift)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1),
        failure_persistence: None, ..Config::default() })]

    #[test]
    fn text_behaves_as_str(left in texts(), right in texts()) {
        let (first, second, hasher) = (Text::new(&left), Text::new(&right), RandomState::new());
        prop_assert_eq!((first.to_string(), first.len()), (left.clone(), left.len()));
        prop_assert_eq!((first == second, first.cmp(&second)), (left == right, left.cmp(&right)));
        prop_assert_eq!(first.is_empty(), left.is_empty());
        prop_assert_eq!((&first, hasher.hash_one(&first)),
            (&Text::new(&left), hasher.hash_one(&left)));
    }

    #[test]
    fn number_behaves_as_i64(left in numbers(), right in numbers()) {
        let (first, second, hasher) = (Number::new(left), Number::new(right), RandomState::new());
        prop_assert_eq!((first.as_i64(), first.cmp(&second)), (left, left.cmp(&right)));
        prop_assert_eq!((first == second, first < second), (left == right, left < right));
        prop_assert_eq!((&first, hasher.hash_one(&first)),
            (&Number::new(left), hasher.hash_one(left)));
    }
}
