//! Each test has a process to itself, so that it can count every byte.

use super::*;

const MIB: usize = 1 << 20;
/// What the slabs keep of a burst, for the next one.
const SPARE_PAGES: usize = MIB;

fn alone(work: fn()) {
    in_child_process(&[], work).assert_success();
}

#[test]
fn weak_references_do_not_keep_an_objects_memory() {
    class!({
        struct Large {
            _bytes: [u8; 16 * 1024],
        }
    });
    alone(|| {
        let mut watchers = Vec::new();
        let growth = CountingAllocator::growth(|| {
            watchers.extend((0..1000).map(|_| new!(Large { _bytes: [1; _] }).to_weak()));
        });
        assert!(growth < MIB / 8, "{growth}");
    });
}

/// modular/modular#6816
#[test]
fn plus_zero_calls_with_no_pool_take_constant_memory() {
    #[ownership]
    fn leaf() -> Strong<Leaf> {
        Leaf { value: 0 }
    }
    alone(|| {
        assert!(CountingAllocator::growth(|| (0..1_000_000).for_each(|_| drop(leaf()))) < MIB / 16);
    });
}

#[test]
fn an_empty_first_pool_and_tagged_values_allocate_nothing() {
    alone(|| {
        let before = CountingAllocator::allocations();
        autoreleasepool!({
            autorelease(&*Number::new(1));
            assert!(Text::new(by_width("Tagged123", "Tag4")).to_weak().load().is_some());
        });
        assert_eq!(CountingAllocator::allocations(), before);
    });
}

fn use_every_cache() {
    static KEY: AssociationKey<Leaf> = AssociationKey::strong();
    autoreleasepool!({
        let leaves: Vec<_> = (0..50_000).map(|value| new!(Leaf { value })).collect();
        let _watchers: Vec<_> = leaves.iter().map(|leaf| leaf.to_weak()).collect();
        for leaf in &leaves {
            leaf.set_associated(&KEY, new!(Leaf { value: 0 }));
            autorelease(&**leaf);
        }
    });
}

#[test]
fn caches_are_bounded_and_go_back_at_thread_exit() {
    alone(|| {
        let kept = on_new_thread(|| CountingAllocator::growth(use_every_cache));
        assert!(kept < SPARE_PAGES + MIB / 2, "{kept}");
        let more =
            CountingAllocator::growth(|| (0..8).for_each(|_| on_new_thread(use_every_cache)));
        // WebAssembly's one thread keeps its bins, whose blocks may end up on a page or two more.
        let allowed = if cfg!(target_family = "wasm") { MIB / 16 } else { 0 };
        assert!(more <= allowed, "{more}");
    });
}

#[test]
fn a_slice_whose_clone_panics_leaks_nothing() {
    struct Refuses([u8; 1000]);
    impl Clone for Refuses {
        fn clone(&self) -> Self {
            std::panic::resume_unwind(Box::new(self.0[0]))
        }
    }
    alone(|| {
        let fail = || {
            panic_message(|| drop(Strong::<Boxed<[Refuses]>>::from(&[Refuses([0; _])][..])));
        };
        fail();
        assert_eq!(CountingAllocator::growth(fail), 0);
    });
}

#[test]
fn a_failed_init_leaks_nothing() {
    #[ownership]
    fn init_and_fail(this: Allocated<Leaf>, text: &str) -> Option<Strong<Leaf>> {
        Some(Leaf { value: text.parse().ok()? })
    }
    in_child_process(&[("ARC_DISABLE_CACHES", "yes")], || {
        assert!(init_and_fail(Leaf::alloc(), "1").is_some());
        assert_eq!(
            CountingAllocator::growth(|| assert!(init_and_fail(Leaf::alloc(), "x").is_none())),
            0
        );
    })
    .assert_success();
}

#[test]
fn dead_entries_do_not_pile_up_in_weak_collections() {
    alone(|| {
        let (mut set, mut by_key, mut by_value) =
            (WeakSet::new(), WeakKeyMap::new(), WeakValueMap::new());
        let resident = new!(Leaf { value: 0 });
        let growth = CountingAllocator::growth(|| {
            for value in 0..100_000 {
                let leaf = new!(Leaf { value });
                set.insert(&*leaf);
                set.insert(&*resident);
                set.remove(&*resident);
                by_key.insert(&*leaf, vec![0_u8; 100]);
                by_value.insert(value, &*leaf);
            }
        });
        assert!(growth < MIB / 8, "{growth}");
    });
}

#[test]
fn weak_collections_give_back_the_room_of_removed_entries() {
    alone(|| {
        let leaves: Vec<_> = (0..20_000).map(|value| new!(Leaf { value })).collect();
        let _entries: Vec<_> = leaves.iter().map(|leaf| leaf.to_weak()).collect();
        let (mut set, mut by_value) = (WeakSet::<Leaf>::new(), WeakValueMap::<_, Leaf>::new());
        let growth = CountingAllocator::growth(|| {
            for leaf in &leaves {
                assert!(set.insert(leaf) && by_value.insert(leaf.value, leaf).is_none());
            }
            for leaf in &leaves {
                assert!(set.remove(leaf) && by_value.remove(&leaf.value).is_some());
            }
        });
        assert!(growth < 4096, "{growth}");
    });
}

#[test]
fn a_weak_handle_is_one_word_even_in_an_option() {
    assert_eq!(size_of::<Option<Weak<Leaf>>>(), size_of::<usize>());
    assert_eq!(size_of::<Option<Weak<dyn Object>>>(), size_of::<usize>());
}

#[test]
fn a_weak_association_that_is_replaced_keeps_no_memory() {
    static WATCHED: AssociationKey<Leaf> = AssociationKey::weak();
    alone(|| {
        let owner = new!(Leaf { value: 0 });
        let replace = |value| owner.set_associated(&WATCHED, new!(Leaf { value }));
        replace(0);
        let growth = CountingAllocator::growth(|| (0..20_000).for_each(replace));
        assert!(growth < MIB / 8, "{growth}");
    });
}
