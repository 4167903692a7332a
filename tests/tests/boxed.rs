//! Any value as an object: `Boxed` and `AtomicBoxed` behave as `Rc` and `Arc` do.

use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Barrier};
use std::thread;

use arc_runtime::debug;
use arc_runtime::prelude::*;
use arc_tests::{panic_message, scaled};

/// Counts its live clones, and panics when it is cloned with that many alive.
struct Token(Arc<()>, usize);

impl Clone for Token {
    fn clone(&self) -> Self {
        assert!(Arc::strong_count(&self.0) <= self.1, "too many");
        Self(self.0.clone(), self.1)
    }
}

static NOTE: AssociationKey<AtomicBoxed<Arc<()>>> = AssociationKey::strong();

macro_rules! for_both_classes {
    ($($tests:item)*) => {
        mod confined { use super::{*, Boxed as Shared}; $($tests)* }
        mod atomic { use super::{*, AtomicBoxed as Shared}; $($tests)* }
    };
}

/// A handle asks whether its type is `Send`, which must not depend on all that the value leads to.
#[test]
fn a_box_may_lead_to_ever_more_types() {
    #[expect(dead_code, reason = "only its type matters")]
    struct Nested<T: 'static>(T, Option<Handle<(T, T)>>);
    type Handle<T> = Strong<Boxed<Nested<T>>>;

    let weak = Weak::<Boxed<Nested<u8>>>::new();
    assert!(weak.clone().is_nil());
}

for_both_classes! {
    /// On the way down, a confined header's own count passes through one.
    #[test]
    fn a_box_is_shared_while_any_of_its_count_has_spilled() {
        for is_watched in [false, true] {
            let mut number = Shared::new(7);
            let _watcher = is_watched.then(|| number.to_weak());
            // Enough to spill even if a thread's hot slot takes its share.
            let mut others = vec![number.clone(); 150_000];
            assert!(debug::side_table_count(&number) > 0);
            while let Some(other) = others.pop() {
                assert!(Shared::get_mut(&mut number).is_none());
                number = Shared::try_unwrap(number).unwrap_err();
                drop(other);
            }
            assert_eq!(Shared::try_unwrap(number), Ok(7));
        }
    }

    #[test]
    fn a_value_that_is_taken_deep_in_a_teardown_is_dropped_once() {
        struct Node(Option<Strong<Shared<Node>>>, Arc<()>);

        impl Drop for Node {
            fn drop(&mut self) {
                let (watched, before) = (Shared::new(self.1.clone()), Arc::strong_count(&self.1));
                drop(Weak::from(&watched));
                let taken = Shared::into_inner(watched);
                assert_eq!((taken.is_some(), Arc::strong_count(&self.1)), (true, before));
                self.0 = None;
            }
        }

        let token = Arc::new(());
        drop((0..scaled(2_000)).fold(None, |next, _| Some(Shared::new(Node(next, token.clone())))));
        assert_eq!(Arc::strong_count(&token), 1);
    }

    #[test]
    fn it_is_an_object_like_any_other() {
        #[ownership]
        struct Holder {
            #[__strong]
            owned: Option<Shared<[u8]>>,
            #[__weak]
            watched: Option<Shared<[u8]>>,
        }
        let bytes: Strong<Shared<[u8]>> = vec![1, 2].into();
        let holder = new!(Holder { owned: Some(bytes.clone()), watched: Some(bytes.clone()) });
        let id = bytes.to_id();
        assert_eq!(**id.downcast::<Shared<[u8]>>().unwrap(), [1, 2]);
        assert!(id.downcast::<Shared<str>>().is_none() && id.class_name().ends_with("Boxed"));
        drop((id, bytes));
        assert_eq!(holder.watched().unwrap().len(), 2);
        holder.set_owned(None);
        assert!(holder.watched().is_none());
        assert_eq!(size_of::<Option<Strong<Shared<str>>>>(), size_of::<usize>());
    }

    #[test]
    fn as_ref_gives_the_value_with_no_annotation() {
        assert!(matches!(Shared::new(Ok::<u8, ()>(1)).as_ref(), Ok(1)));
    }

    #[test]
    fn slices_of_any_length_and_alignment_keep_their_items() {
        #[derive(Clone, Debug, PartialEq)]
        #[repr(align(64))]
        struct Wide(usize);
        for length in 0..300 {
            let text = "é".repeat(length);
            assert_eq!(**Strong::<Shared<str>>::from(&*text), *text);
            let wide: Strong<Shared<[Wide]>> = (0..length).map(Wide).collect();
            assert!(wide.as_ptr().is_aligned() && wide.iter().map(|item| item.0).eq(0..length));
        }
        assert_eq!(Strong::<Shared<[()]>>::from([(); 9]).len(), 9);
        let names: HashSet<Strong<Shared<str>>> = ["a".into(), Strong::default()].into();
        assert!(names.contains("a") && names.contains("") && !names.contains("b"));
    }

    #[test]
    fn items_are_dropped_once_even_if_a_clone_panics() {
        let live = Arc::new(());
        let items = vec![Token(live.clone(), 4); 3];
        assert_eq!(panic_message(|| drop(Strong::<Shared<[Token]>>::from(&*items))), "too many");
        let shared = Strong::<Shared<[Token]>>::from(items);
        assert_eq!(Arc::strong_count(&live), 4);
        drop(shared);
        assert_eq!(Arc::strong_count(&live), 1);
    }

    #[test]
    fn get_mut_waits_for_every_other_handle() {
        let mut number = Shared::new(1);
        let (owner, watcher) = (number.clone(), number.to_weak());
        assert!(Shared::get_mut(&mut number).is_none());
        drop(owner);
        assert!(Shared::get_mut(&mut number).is_none() && watcher.load().is_some());
        drop(watcher);
        let many = vec![number.clone(); scaled(300_000).max(1)];
        assert!(Shared::get_mut(&mut number).is_none());
        drop(many);
        *Shared::get_mut(&mut number).unwrap() += 1;
        assert_eq!(**number.to_weak().load().unwrap(), 2);
    }

    #[test]
    fn a_pools_entry_is_an_owner() {
        #[ownership]
        fn shared_number() -> Strong<Shared<u8>> {
            Shared::new(1)
        }
        let number = autoreleasepool!({
            let unannotated: fn() -> Strong<Shared<u8>> = shared_number;
            Shared::try_unwrap(unannotated()).unwrap_err()
        });
        assert_eq!(Shared::try_unwrap(number), Ok(1));
    }

    #[test]
    fn make_mut_clones_for_owners_and_moves_for_watchers() {
        let mut text: Strong<Shared<str>> = "abc".into();
        let old = text.clone();
        Shared::make_mut(&mut text).make_ascii_uppercase();
        assert_eq!((&**old, &**text), ("abc", "ABC"));

        let live = Arc::new(());
        let mut tokens: Strong<Shared<[Token]>> = [Token(live.clone(), 0)].into();
        let watcher = tokens.to_weak();
        Shared::make_mut(&mut tokens)[0].1 = 1;
        assert!(watcher.load().is_none() && Arc::strong_count(&live) == 2);
        let address = Strong::as_ptr(&tokens);
        assert_eq!((Shared::make_mut(&mut tokens)[0].1, Strong::as_ptr(&tokens)), (1, address));
        drop(tokens);
        assert_eq!(Arc::strong_count(&live), 1);
    }

    #[test]
    fn try_unwrap_ends_the_object_and_keeps_the_value() {
        let (value, note) = (Arc::new(()), Arc::new(()));
        let handle = Shared::new(value.clone());
        handle.set_associated(&NOTE, AtomicBoxed::new(note.clone()));
        let watcher = handle.to_weak();
        drop(Shared::try_unwrap(handle.clone()).unwrap_err());
        assert!(watcher.load().is_some());
        let taken = Shared::try_unwrap(handle).unwrap();
        assert!(watcher.load().is_none());
        assert_eq!((Arc::strong_count(&taken), Arc::strong_count(&note)), (2, 1));
    }

    #[test]
    fn a_cyclic_value_is_nil_until_it_is_whole() {
        struct Gadget(Weak<Shared<Gadget>>);
        let gadget = Shared::new_cyclic(|me| {
            assert!(me.load().is_none());
            Gadget(me.clone())
        });
        assert!(gadget.0.load().unwrap().is_same(&gadget));
        assert!(Weak::ptr_eq(&gadget.0, &gadget.to_weak()) && debug::retain_count(&gadget) == 1);
        let watcher = gadget.to_weak();
        drop(gadget);
        assert!(watcher.load().is_none());

        let mut kept = None;
        panic_message(|| drop(Shared::<u8>::new_cyclic(|me| panic!("{:?}", kept.insert(me.clone())))));
        assert!(kept.unwrap().load().is_none());
    }

    #[test]
    fn a_long_chain_dies_on_a_small_stack() {
        enum List {
            End(#[expect(dead_code, reason = "it is there to be dropped")] Arc<()>),
            Link(#[expect(dead_code, reason = "as above")] Strong<Shared<[List]>>),
        }
        let end = Arc::new(());
        let list = end.clone();
        let work = move || {
            drop((0..scaled(200_000)).fold(List::End(list), |rest, _| List::Link([rest].into())));
        };
        thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
        assert_eq!(Arc::strong_count(&end), 1);
    }

    #[cfg(feature = "diagnostics")]
    #[test]
    fn a_leak_check_counts_it_and_is_no_handle_to_it() {
        use arc_runtime::leaks;
        let unwrapped = leaks::check(|| {
            let mut text = Shared::new_cyclic(|_| String::new());
            Shared::get_mut(&mut text).unwrap().push('a');
            let _watcher = text.to_weak();
            assert!(Shared::get_mut(&mut text).is_none());
            Shared::make_mut(&mut text).push('b');
            Shared::try_unwrap(text).unwrap()
        });
        assert_eq!(unwrapped.unwrap(), "ab");
        let report = leaks::check(|| Shared::new(String::new())).unwrap_err().to_string();
        assert!(report.contains("Boxed") && report.contains("boxed.rs"), "{report}");
    }
}

#[test]
fn a_thread_that_swaps_strong_for_weak_is_never_missed() {
    let mut number = AtomicBoxed::new(0);
    let (mut other, rounds) = (number.clone(), AtomicUsize::new(0));
    thread::scope(|scope| {
        let swapper = scope.spawn(|| {
            while rounds.load(Relaxed) < scaled(200_000) {
                let weak = other.to_weak();
                drop(other);
                other = weak.load().unwrap();
            }
            other
        });
        let mut lent = 0;
        while !swapper.is_finished() {
            lent += usize::from(AtomicBoxed::get_mut(&mut number).is_some());
            rounds.fetch_add(1, Relaxed);
        }
        drop(swapper.join());
        assert_eq!(lent, 0);
    });
    assert!(AtomicBoxed::get_mut(&mut number).is_some());
}

#[test]
fn a_value_that_threads_shared_heavily_comes_back() {
    let mut number = AtomicBoxed::new(7);
    let kept: Vec<_> = thread::scope(|scope| {
        let share = || (0..scaled(100_000)).fold(number.clone(), |_, _| number.clone());
        [scope.spawn(share), scope.spawn(share)].map(|thread| thread.join().unwrap()).into()
    });
    assert!(AtomicBoxed::get_mut(&mut number).is_none());
    drop(kept);
    assert_eq!(AtomicBoxed::try_unwrap(number), Ok(7));
}

#[test]
fn of_racing_owners_exactly_one_takes_the_value() {
    let ours: Vec<_> = (0..scaled(20_000)).map(AtomicBoxed::new).collect();
    let (theirs, count, start) = (ours.clone(), ours.len(), Barrier::new(2));
    let take = |handles: Vec<_>| {
        start.wait();
        handles.into_iter().filter_map(AtomicBoxed::into_inner).count()
    };
    thread::scope(|scope| {
        let other = scope.spawn(|| take(theirs));
        assert_eq!(take(ours) + other.join().unwrap(), count);
    });
}
