use std::sync::Barrier;

use arc_runtime::leaks::{self, Reason};

use super::*;
use crate::{assert_contains, report_of};

class!({
    struct Person {
        #[__strong]
        pet: Option<Dog>,
        #[__strong]
        friend: Option<Person>,
    }
});

class!({
    struct Dog {
        #[__strong]
        owner: Person,
        #[__strong]
        toy: Leaf,
        #[__weak]
        favourite: Option<Person>,
    }
});

const PERSON_LINE: u32 = line!() + 2;
fn person() -> Strong<Person> {
    new!(Person { pet: None, friend: None })
}

fn person_with_dog() -> Weak<Person> {
    let person = person();
    let (owner, favourite) = (person.clone(), Some(person.clone()));
    person.set_pet(new!(Dog { owner, toy: new!(Leaf { value: 0 }), favourite }));
    person.to_weak()
}

#[test]
#[leaks::checked]
fn a_test_that_frees_everything_passes() -> Result<(), String> {
    person_with_dog().load().ok_or("the cycle keeps it")?.set_pet(None);
    Ok(())
}

#[test]
fn a_checked_function_panics_with_the_report() {
    #[leaks::checked]
    #[ownership]
    fn leak(kept: &mut Vec<Strong<Leaf>>) {
        let leaf: Strong<Leaf> = Leaf { value: 0 };
        kept.push(leaf);
    }
    assert_contains(
        &panic_message(|| leak(&mut Vec::new())),
        "1 object is still alive: 1 held from outside.",
    );
}

#[test]
fn a_cycle_is_named_located_and_given_a_fix() {
    let report = report_of(person_with_dog, |person| person.set_pet(None));
    assert_contains(&report, "3 objects are still alive: 2 in a cycle, 1 kept by a cycle.");
    assert_contains(&report, "\n  Person.pet -> Dog.owner -> Person\n");
    assert_contains(&report, &format!("Person made at {}:{PERSON_LINE}\n", file!()));
    assert_contains(&report, "fix: make `Dog.owner` weak");
    assert_contains(&report, ", in Dog.toy");
    let picture = report.to_dot();
    assert_eq!(
        (picture.matches("penwidth=2").count(), picture.matches("style=dashed").count()),
        (2, 1)
    );
}

#[test]
fn identical_cycles_fold_into_one_line_and_a_summary_picture() {
    let mut watchers = Vec::new();
    let report = leaks::check(|| watchers.extend((0..500).map(|_| person_with_dog()))).unwrap_err();
    assert_contains(&report, "Person.pet -> Dog.owner -> Person  (500 times)");
    assert_contains(&report.to_dot(), "Person ×500");
    assert_contains(&report.to_dot(), "A summary of 1500 objects");
    assert!(report.to_string().lines().count() < 15 && report.to_dot().lines().count() < 20);
    watchers.iter().filter_map(Weak::load).for_each(|person| person.set_pet(None));
}

fn report_of_a_ring(length: usize) -> leaks::Report {
    let ring = || {
        let first = person();
        let last = (1..length).fold(first.clone(), |previous, _| {
            previous.set_friend(person());
            previous.friend().unwrap()
        });
        last.set_friend(&first);
        first.to_weak()
    };
    report_of(ring, |first| first.set_friend(None))
}

#[test]
fn a_ring_is_reported_in_at_most_twelve_steps() {
    for length in [11, 12, 13, scaled(50_000)] {
        let report = report_of_a_ring(length);
        let text = report.to_string();
        assert_eq!(report.count(Reason::InCycle), length);
        assert_eq!(text.matches("Person.friend -> ").count(), length.min(12));
        assert_eq!(text.contains(&format!("(abridged: up to {length} objects long)")), length > 12);
        assert!(text.len() < 1000);
    }
}

#[test]
fn a_cycle_through_an_association_and_an_older_object_is_found() {
    static OWNER: AssociationKey<Person> = AssociationKey::strong();
    let older = person();
    let build = move || {
        older.set_friend(person());
        older.friend().unwrap().set_associated(&OWNER, &older);
        older.to_weak()
    };
    let report = report_of(build, |older| older.set_friend(None));
    assert_eq!(report.len(), 1);
    assert_contains(&report, "Person.friend -> Person.(associated) -> Person");
    assert_contains(&report, "Person made outside the check");
}

#[test]
fn pooled_and_outside_objects_are_told_apart() {
    autoreleasepool!({
        let build = || {
            let (pooled, held) = (person(), person());
            pooled.set_friend(person());
            autorelease(&*pooled);
            autorelease(&*held);
            held
        };
        let report = leaks::check(build).map(drop).unwrap_err();
        assert_eq!(
            [Reason::InPool, Reason::HeldFromOutside].map(|reason| report.count(reason)),
            [2, 1]
        );
    });
}

#[test]
fn checks_on_other_threads_see_only_their_own_objects() {
    let barrier = Barrier::new(2);
    let leaked = |count: u64| {
        let hold_while_both_run = || {
            barrier.wait();
            let leaves: Vec<_> = (0..count).map(|value| new!(Leaf { value })).collect();
            barrier.wait();
            leaves
        };
        leaks::check(hold_while_both_run).map_or_else(|report| report.len(), |_| 0)
    };
    std::thread::scope(|scope| {
        let other = scope.spawn(|| leaked(3));
        assert_eq!((leaked(0), other.join().unwrap()), (0, 3));
    });
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "it needs threads")]
fn an_inherited_thread_is_included_and_any_other_is_not() {
    in_child_process(&[], || {
        leaks::check(|| on_new_thread(|| drop(person_with_dog()))).unwrap();
        leaks::check(|| on_new_thread(leaks::inherit(|| autorelease(&*person())))).unwrap();
        let report =
            leaks::check(|| on_new_thread(leaks::inherit(|| drop(person_with_dog())))).unwrap_err();
        assert_contains(&report, "Person.pet -> Dog.owner -> Person");
    })
    .assert_success();
}

#[test]
fn what_outlives_an_inner_check_or_its_panic_counts_in_the_outer_one() {
    let mut kept = Vec::new();
    let outer = leaks::check(|| {
        kept.push(person());
        assert_eq!(leaks::check(|| kept.push(person())).unwrap_err().len(), 1);
        panic_message(|| {
            let _ = leaks::check(|| {
                kept.push(person());
                panic!("inside a check");
            });
        });
    });
    assert_eq!(outer.unwrap_err().len(), 3);
}

#[test]
#[leaks::checked]
fn why_alive_gives_a_chain_from_each_root() {
    let person = person_with_dog().load().unwrap();
    let toy = person.pet().unwrap().toy();
    autoreleasepool!({
        autorelease(&*toy);
        let owners = leaks::why_alive(&toy);
        assert_contains(&owners, "\n  Leaf: the Leaf made at ");
        assert_contains(
            &owners,
            "is held from outside and waiting in a pool\n  Dog.toy -> Leaf: the Dog",
        );
        assert_contains(
            &owners,
            "is in a cycle through Person.pet\n  Person.pet -> Dog.toy -> Leaf: the Person",
        );
        assert_eq!(owners.to_dot().matches("made at").count(), 3);
        assert_contains(&owners, "It is alive because of:");
        assert_eq!(owners.to_string().matches("in a cycle").count(), 1);
        assert!(!owners.to_string().contains("is running") && !owners.to_dot().contains("summary"));
    });
    assert_eq!(debug::retain_count(&toy), 2);
    assert_contains(&leaks::why_alive(&Number::new(1)), "tagged value");
    person.set_pet(None);
}

#[test]
fn why_alive_says_when_no_check_is_running() {
    assert_contains(&leaks::why_alive(&person()), "No `leaks::check` is running");
}

#[test]
fn the_link_to_weaken_is_a_back_pointer_or_else_the_one_to_an_older_object() {
    class!({
        struct Left {
            #[__strong]
            right: Option<Right>,
            #[__strong]
            delegate: Option<Right>,
        }
    });
    class!({
        struct Right {
            #[__strong]
            left: Option<Left>,
        }
    });
    let cases =
        [(true, false, "Right.left"), (false, false, "Left.right"), (true, true, "Left.delegate")];
    for (is_left_older, by_delegate, link) in cases {
        let build = || {
            let older = (!is_left_older).then(|| new!(Right { left: None }));
            let left = new!(Left { right: None, delegate: None });
            let right = older.unwrap_or_else(|| new!(Right { left: None }));
            right.set_left(&left);
            if by_delegate {
                left.set_delegate(&right);
            } else {
                left.set_right(&right);
            }
            right.to_weak()
        };
        let report = report_of(build, |right| right.set_left(None));
        assert_contains(&report, &format!("fix: make `{link}` weak"));
    }
}

#[test]
fn the_pool_picture_summarises_long_stacks() {
    on_new_thread(|| {
        autoreleasepool!({
            (0..10_000).for_each(|value| autorelease(&*new!(Leaf { value })));
            let picture = debug::pools().to_dot();
            let leaves = PAGE_SLOTS - 1;
            assert_contains(
                &picture,
                &format!(r"page 1 (full) (cold)\l\l#### POOL\lLeaf ×{leaves}\l"),
            );
            assert_contains(&picture, by_width("12 more pages", "2 more pages"));
            assert_eq!(picture.matches(r"\l\l").count(), 8);
            assert_contains(&picture, by_width("page 20 (hot)", "page 10 (hot)"));
        });
    });
}

#[test]
fn ignore_leaves_out_exactly_what_its_closure_makes() {
    let mut kept = Vec::new();
    let report = leaks::check(|| {
        let singleton = leaks::ignore(|| {
            let singleton = leaks::ignore(person);
            singleton.set_friend(person());
            // A check inside is a check of its own.
            assert_eq!(leaks::check(|| kept.push(person())).unwrap_err().len(), 1);
            singleton
        });
        panic_message(|| leaks::ignore(|| panic!("inside")));
        singleton.friend().unwrap().set_friend(person());
        kept.push(singleton);
    });
    assert_eq!(report.unwrap_err().len(), 1);
}

#[test]
fn ignore_applies_to_its_own_thread_and_to_those_that_inherit_inside_it() {
    let make = || Text::new("made on another thread");
    leaks::check(|| leaks::ignore(|| on_new_thread(leaks::inherit(make)))).unwrap();
    let counted = leaks::check(|| {
        let work = leaks::inherit(make);
        leaks::ignore(|| on_new_thread(work))
    });
    assert_eq!(counted.unwrap_err().len(), 1);
}

#[test]
fn a_name_keeps_its_vowel_signs() {
    #[ownership]
    struct बिल्ली {
        #[__strong]
        เพื่อน: Option<बिल्ली>,
    }
    let make = || {
        let cat = new!(बिल्ली { เพื่อน: None });
        cat.set_เพื่อน(&cat);
        cat.to_weak()
    };
    let report = report_of(make, |cat| cat.set_เพื่อน(None));
    assert_contains(&report, "\n  बिल्ली.เพื่อน -> बिल्ली\n");
    assert_contains(&report.to_dot(), "เพื่อน");
}
