use arc_runtime::{debug, prelude::*};
use arc_tests::confined::Leaf;
use arc_tests::poll;

/// How many releases `work` leaves in a pool.
fn pooled<R>(work: impl FnOnce() -> R) -> usize {
    autoreleasepool!({
        let before = debug::pools().pending();
        drop(work());
        debug::pools().pending() - before
    })
}

type Alias = Strong<Leaf>;

struct Factory;

#[ownership]
#[expect(non_snake_case, reason = "the spellings are under test")]
impl Factory {
    fn plain() -> Strong<Leaf> {
        Leaf { value: 0 }
    }
    fn newton() -> Id {
        Self::plain().to_id()
    }
    fn maybe(exists: bool) -> Result<Option<Strong<Leaf>>, String> {
        if !exists {
            return Ok(None);
        }
        Ok(Some(Leaf { value: "1".parse().map_err(|_| "bad")? }))
    }
    #[expect(clippy::unnecessary_wraps, reason = "the type is under test")]
    fn opaque() -> Option<Strong<impl Object>> {
        Some(Self::plain())
    }
    fn r#new_raw() -> Strong<Leaf> {
        Self::plain()
    }
    fn mutableCopyOf() -> Strong<Leaf> {
        Self::plain()
    }
    fn __alloc2() -> Strong<Leaf> {
        Self::plain()
    }
    fn aliased() -> Alias {
        Self::plain()
    }
    #[ns_returns_retained]
    fn make() -> Strong<Leaf> {
        Self::plain()
    }
    #[ns_returns_not_retained]
    fn new_aliased() -> Alias {
        Self::plain()
    }
    #[track_caller]
    fn tracked(early: bool, line: &mut u32) -> Strong<Leaf> {
        *line = std::panic::Location::caller().line();
        if early {
            return Leaf { value: 1 };
        }
        Leaf { value: 2 }
    }
}

#[test]
fn a_plain_caller_shares_a_plus_zero_result_with_its_pool() {
    assert_eq!([pooled(Factory::plain), pooled(Factory::newton), pooled(Factory::opaque)], [1; 3]);
    assert_eq!([true, false].map(|exists| pooled(|| Factory::maybe(exists))), [1, 0]);
    autoreleasepool!(assert_eq!(debug::retain_count(&Factory::plain()), 2));
}

#[test]
fn with_no_pool_nothing_is_kept() {
    assert_eq!((debug::retain_count(&Factory::plain()), debug::pools().pending()), (1, 0));
}

#[test]
fn families_and_overrides_decide_the_convention() {
    let plus_one = [
        Factory::new_raw,
        Factory::mutableCopyOf,
        Factory::__alloc2,
        Factory::aliased,
        Factory::make,
    ];
    assert_eq!(plus_one.map(pooled), [0; 5]);
    assert_eq!(pooled(Factory::new_aliased), 1);
}

#[test]
fn the_users_own_track_caller_still_reaches_the_body() {
    for early in [true, false] {
        let mut line = 0;
        assert_eq!((pooled(|| Factory::tracked(early, &mut line)), line), (1, line!()));
    }
}

#[ownership]
#[test]
#[expect(clippy::redundant_closure, reason = "a closure is claimed, and a function value is not")]
fn annotated_code_claims_wherever_the_call_is_written() {
    fn nested() -> usize {
        debug::retain_count(&Factory::plain())
    }
    assert_eq!(pooled(|| Factory::plain()), 0);
    assert_eq!(pooled(|| vec![Factory::plain(), Factory::plain()]), 0);
    assert_eq!(pooled(|| poll(std::pin::pin!(async { Factory::plain() }))), 0);
    assert_eq!(pooled(|| nested()), 0);
    assert_eq!(std::thread::spawn(|| pooled(|| Factory::plain())).join().unwrap(), 0);
    assert_eq!(pooled(|| arc_tests::confined::Node::named(&arc_tests::Journal::new(), "")), 0);
    assert_eq!(pooled(Factory::plain), 1);
}

#[test]
fn a_function_inside_a_plain_pool_stays_plain() {
    autoreleasepool!({
        fn leaf() -> Strong<Leaf> {
            new!(Leaf { value: 0 })
        }
        assert_eq!(pooled(leaf), 0);
    });
}

#[test]
fn a_function_made_by_a_macro_claims_too() {
    macro_rules! make_function {
        ($name:ident) => {
            #[ownership]
            fn $name() -> usize {
                debug::retain_count(&Factory::plain())
            }
        };
    }
    make_function!(claiming);
    autoreleasepool!(assert_eq!(claiming(), 1));
}

#[test]
fn a_foreign_traits_method_follows_the_rule() {
    struct Leaves;
    #[ownership]
    impl Iterator for Leaves {
        type Item = Strong<Leaf>;
        fn next(&mut self) -> Option<Strong<Leaf>> {
            Some(Leaf { value: 0 })
        }
    }
    #[ownership]
    fn first() -> usize {
        for leaf in Leaves {
            if leaf.value == 0 {
                return debug::retain_count(&leaf);
            }
        }
        0
    }
    autoreleasepool!(assert_eq!((first(), debug::retain_count(&Leaves.next().unwrap())), (1, 2)));
}

#[test]
fn a_panic_in_a_plus_zero_function_blames_its_own_line() {
    #[ownership]
    fn located(line: &mut u32) -> Strong<Leaf> {
        *line = std::panic::Location::caller().line() - line!();
        Factory::plain()
    }
    let mut offset = 1;
    drop(located(&mut offset));
    assert_eq!(offset, 0);
}

#[test]
fn a_body_claims_inside_the_braces_of_another_attribute() {
    #[tokio::main(flavor = "current_thread")]
    #[ownership]
    async fn below() -> usize {
        let pending = pooled(|| Factory::plain().value);
        std::future::ready(pending).await
    }
    #[ownership]
    #[tokio::main(flavor = "current_thread")]
    async fn above() -> usize {
        let pending = pooled(|| Factory::plain().value);
        std::future::ready(pending).await
    }
    assert_eq!((below(), above(), pooled(|| Factory::plain().value)), (0, 0, 1));
}

#[test]
fn a_generic_function_of_another_crate_claims_too() {
    autoreleasepool!(assert_eq!(arc_tests::confined::count_after_handoff(&"node"), 1));
}

/// tokio-rs/tracing#3306
#[test]
fn an_import_in_the_body_does_not_change_an_aliased_return_type() {
    type Label = Strong<Text>;
    enum Kind {
        Label,
    }
    #[ownership]
    #[ns_returns_not_retained]
    fn title() -> Label {
        use Kind::Label;
        Text::new(&format!("long enough for the heap: {}", Label as u8))
    }
    autoreleasepool!({
        drop(title());
        assert_eq!(debug::pools().pending(), 1);
    });
}

struct Crowded;

macro_rules! impl_around {
    ($($methods:tt)*) => {
        #[ownership]
        impl Crowded { $($methods)* }
    };
}

impl_around! {
    fn first() -> usize { pooled(|| Self::between().value) }
    fn between() -> Strong<Leaf> { Leaf { value: 0 } }
    fn last() -> usize { pooled(|| Self::between().value) }
}

#[test]
fn an_impls_bodies_claim_and_what_lies_between_them_does_not() {
    assert_eq!([Crowded::first(), Crowded::last()], [0, 0]);
    // A call through a pointer has the location of the signature.
    assert_eq!(pooled(Crowded::between as fn() -> Strong<Leaf>), 1);
}
