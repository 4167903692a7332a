use super::*;

fn fill(objects: usize) {
    (0..objects as u64).for_each(|value| autorelease(&*new!(Leaf { value })));
}

/// The dump's lines, less their prefix and with every address but the placeholder's as `@`.
fn dump() -> Vec<String> {
    let mask = |word: &str| match word {
        "[0x1]" => word.to_owned(),
        _ if word.contains("0x") => "@".to_owned(),
        _ => word.to_owned(),
    };
    debug::pools()
        .to_string()
        .lines()
        .map(|line| line.split_whitespace().skip(1).map(mask).collect::<Vec<_>>().join(" "))
        .collect()
}

fn pages() -> Vec<String> {
    dump().iter().filter_map(|line| Some(line.split_once("PAGE")?.1.trim().to_owned())).collect()
}

#[test]
fn the_first_page_holds_one_object_fewer_than_later_ones() {
    on_new_thread(|| {
        autoreleasepool!({
            fill(PAGE_SLOTS - 1);
            assert_eq!(
                (debug::pools().objects_per_page(), pages()),
                (vec![PAGE_SLOTS - 1], vec!["(full) (hot) (cold)".into()])
            );
            assert_eq!(dump()[2], format!("{} releases pending.", PAGE_SLOTS - 1));
            fill(1);
            assert_eq!(debug::pools().objects_per_page(), [PAGE_SLOTS - 1, 1]);
            fill(PAGE_SLOTS);
            assert_eq!(debug::pools().objects_per_page(), [PAGE_SLOTS - 1, PAGE_SLOTS, 1]);
            assert_eq!(pages(), ["(full) (cold)", "(full)", "(hot)"]);
        });
        assert_eq!((debug::pools().pending(), pages()), (0, vec!["(hot) (cold)".into()]));
    });
}

#[test]
fn with_no_pool_the_first_page_has_no_boundary() {
    on_new_thread(|| {
        fill(PAGE_SLOTS + 1);
        assert_eq!(debug::pools().objects_per_page(), [PAGE_SLOTS, 1]);
    });
}

#[test]
fn an_empty_first_pool_is_a_placeholder() {
    on_new_thread(|| {
        autoreleasepool!({
            let expected = [
                "##############",
                "AUTORELEASE POOLS for thread @",
                "0 releases pending.",
                "[0x1] ................ PAGE (placeholder)",
                "[0x1] ################ POOL (placeholder)",
                "##############",
            ];
            assert_eq!(dump(), expected);
        });
        assert_eq!(pages(), Vec::<String>::new());
        autoreleasepool!(autoreleasepool!(assert_eq!(dump()[2], "0 releases pending.")));
    });
}

#[test]
#[cfg_attr(target_pointer_width = "32", ignore = "a 32-bit slot has no room for repeats")]
fn repeats_merge_with_the_top_slot_only() {
    on_new_thread(|| {
        let journal = Journal::new();
        autoreleasepool!({
            let (first, second) = (Node::new(&journal, "first"), Node::new(&journal, "second"));
            for node in [&first, &first, &first, &second, &first] {
                autorelease(&**node);
            }
            autoreleasepool!({
                autorelease(&*first);
                let expected = [
                    "6 releases pending.",
                    "@ ................ PAGE (hot) (cold)",
                    "@ ################ POOL @",
                    "@ @ Node autorelease count 3",
                    "@ @ Node",
                    "@ @ Node",
                    "@ ################ POOL @",
                    "@ @ Node",
                ];
                assert_eq!(dump()[2..10], expected);
                assert_eq!((debug::pools().pending(), debug::retain_count(&first)), (6, 6));
            });
        });
        assert_eq!(journal.take(), "second first");
    });
}

#[test]
#[cfg_attr(target_pointer_width = "32", ignore = "a 32-bit slot has no room for repeats")]
fn a_slot_stands_for_at_most_65536_releases() {
    let leaf = new!(Leaf { value: 0 });
    autoreleasepool!({
        (0..65_536).for_each(|_| autorelease(&*leaf));
        assert_eq!(debug::pools().objects_per_page(), [1]);
        autorelease(&*leaf);
        assert_eq!(
            (debug::pools().objects_per_page(), debug::pools().pending()),
            (vec![2], 65_537)
        );
    });
    assert_eq!(debug::retain_count(&leaf), 1);
}

#[test]
fn a_spare_page_is_kept_from_half_the_slots_used() {
    let half = PAGE_SLOTS / 2;
    for (objects, expected) in
        [(half - 2, &["(hot) (cold)"][..]), (half - 1, &["(hot) (cold)", ""])]
    {
        on_new_thread(move || {
            autoreleasepool!({
                fill(objects);
                autoreleasepool!(fill(2000));
                assert_eq!(pages(), expected);
                assert_eq!(debug::pools().objects_per_page(), [objects]);
                autoreleasepool!({});
                assert_eq!(pages(), expected);
            });
            assert_eq!(pages(), ["(hot) (cold)"]);
        });
    }
}

#[test]
fn the_dump_tells_threads_and_pages_apart() {
    let addresses = || {
        let dump = autoreleasepool!({
            fill(1);
            debug::pools().to_string()
        });
        ["for thread", "PAGE"].map(|label| {
            let line = dump.lines().find(|line| line.contains(label)).unwrap();
            line.split_whitespace().find(|word| word.contains("0x")).unwrap().to_owned()
        })
    };
    let (here, there) = (addresses(), std::thread::spawn(addresses).join().unwrap());
    assert!(here[0] != there[0] && here[1] != there[1], "{here:?} {there:?}");
}

#[test]
fn tagged_values_never_enter_a_pool() {
    autoreleasepool!({
        #[__autoreleasing]
        let number = Number::new(7);
        autorelease(&*Text::new("tag"));
        assert_eq!((number.as_i64(), debug::pools().pending()), (7, 0));
    });
}
