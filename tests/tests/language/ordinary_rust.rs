//! `#[ownership]` on code that has nothing to do with objects.

use arc_runtime::ownership;
use arc_tests::{Journal, Witness};

#[derive(Debug, PartialEq)]
struct Id(u32);

struct Strong<T>(T);

struct Semaphore {
    permits: u32,
}

#[ownership]
impl Semaphore {
    const fn retain(&mut self) {
        self.permits -= 1;
    }

    fn release(&mut self) -> Option<Id> {
        self.permits = self.permits.checked_add(1)?;
        Some(Id(self.permits))
    }

    fn dealloc(&mut self, permits: u32) {
        self.permits -= permits;
    }

    fn wrapped() -> Strong<Self> {
        Strong(Self { permits: 5 })
    }

    fn lend(&mut self) -> Result<Id, &mut u32> {
        if self.permits > 9 { Ok(Id(0)) } else { Err(&mut self.permits) }
    }
}

#[ownership]
impl Drop for Semaphore {
    fn drop(&mut self) {
        assert_eq!(self.permits, 1);
    }
}

#[ownership]
#[test]
fn reserved_names_and_look_alike_types_are_untouched() {
    let Strong(mut semaphore) = Semaphore::wrapped();
    semaphore.retain();
    assert_eq!(semaphore.release(), Some(Id(5)));
    semaphore.dealloc(3);
    *semaphore.lend().unwrap_err() -= 1;
    let mut numbers = vec![1, 2];
    numbers.retain(|number| *number > 1);
    assert_eq!(numbers, [2]);
}

#[test]
fn parameters_drop_in_the_usual_order() {
    #[ownership]
    #[expect(clippy::needless_pass_by_value, reason = "their drops are under test")]
    fn consume(mut first: Witness, _second: Witness, third: Witness, keep: bool) -> Id {
        let _local = third.journal.witness("local");
        first.name.push('!');
        if !keep {
            drop(first);
        }
        Id(0)
    }
    let journal = Journal::new();
    consume(journal.witness("first"), journal.witness("second"), journal.witness("third"), true);
    assert_eq!(journal.take(), "local third second first!");
}

#[test]
fn bodies_that_diverge_or_are_empty_compile_cleanly() {
    #[ownership]
    fn unfinished() -> Id {
        unimplemented!("on purpose")
    }
    #[ownership]
    #[track_caller]
    fn tracked() -> Id {
        #![allow(clippy::needless_return, reason = "the return is under test")]
        return Id(1);
    }
    #[ownership]
    const fn empty() {}
    #[ownership]
    extern "C" fn foreign() -> u32 {
        2
    }
    empty();
    assert_eq!((tracked(), foreign()), (Id(1), 2));
    assert!(arc_tests::panic_message(|| _ = unfinished()).contains("on purpose"));
}

#[test]
fn fragments_of_an_outer_macro_keep_their_grouping() {
    macro_rules! doubled {
        ($value:expr, $pattern:literal, $type:ty) => {{
            #[ownership]
            fn double() -> (i32, String) {
                let ($pattern..=1) = -1 else { unreachable!() };
                let shown: &$type = &($value * 2);
                ($value * 2, format!("{shown} {}", $value * 2))
            }
            let closure = arc_runtime::capture!([] || $value * 2);
            (double(), arc_runtime::autoreleasepool!({ $value * 2 }), closure())
        }};
    }
    assert_eq!(doubled!(1 + 1, -1, dyn std::fmt::Display + Sync), ((4, "4 4".into()), 4, 4));
}

#[test]
fn parameters_in_patterns_or_partly_moved_drop_in_the_usual_order() {
    #[ownership]
    fn patterns(first: Witness, _: Witness, (third, _): (Witness, Witness), keep: bool) -> Id {
        if !keep {
            drop((first, third));
        }
        Id(0)
    }
    #[ownership]
    fn partly(pair: (Witness, Witness), keep: bool) -> Id {
        if !keep {
            drop(pair.1);
        }
        Id(0)
    }
    let journal = Journal::new();
    let witness = |name| journal.witness(name);
    patterns(witness("1"), witness("2"), (witness("3"), witness("4")), true);
    partly((witness("5"), witness("6")), true);
    assert_eq!(journal.take(), "3 4 2 1 5 6");
}

#[test]
fn a_type_named_fields_may_hold_plain_literals() {
    struct Fields<T> {
        all: Vec<T>,
    }
    #[ownership]
    fn columns() -> Fields<std::ops::Range<u8>> {
        Fields { all: vec![std::ops::Range { start: 1, end: 3 }] }
    }
    assert_eq!(columns().all[0].len(), 2);
}

#[test]
fn statements_patterns_and_types_of_an_outer_macro_keep_their_meaning() {
    macro_rules! run {
        ($($step:stmt),*; $value:expr, $either:pat, $range:pat, $wide:ty, $object:ty) => {{
            #[ownership]
            fn annotated(_: Option<*const $object>) -> (u8, bool, bool) {
                $($step)*
                let bound @ $either = $value else { unreachable!() };
                let in_range = if let &$range = &bound { bound > 0 } else { false };
                (bound, in_range, bound as $wide < 3)
            }
            (annotated(None), arc_runtime::autoreleasepool!({ $($step)* $value }))
        }};
    }
    let results = run!(let a: u8 = 1, let b = a + 1; b, 0 | 2, 1..=2, u32, dyn Send + Sync);
    assert_eq!(results, ((2, true, true), 2));
}

#[test]
fn plain_types_are_returned_by_value_and_assigned_through_rebound_names() {
    #[derive(Clone)]
    struct Point {
        x: u8,
    }
    #[ownership]
    impl Point {
        const fn new() -> Self {
            Self { x: 1 }
        }

        fn moved(from: &Self, by: &Self) -> Self {
            macro_rules! own {
                ($name:ident) => {
                    let mut $name = $name.clone();
                };
            }
            let mut from = from.clone();
            own!(by);
            from.x = 2;
            by.x = 3;
            Self { x: from.x + by.x }
        }
    }
    assert_eq!(Point::moved(&Point::new(), &Point::new()).x, 5);
}

#[test]
fn a_result_may_borrow_through_a_parameter_that_is_reassigned() {
    #[ownership]
    fn skip(mut bytes: &mut [u8], mut count: u8) -> Result<Id, &mut [u8]> {
        while count > 0 {
            (bytes, count) = (&mut bytes[1..], count - 1);
        }
        if bytes.is_empty() { Ok(Id(0)) } else { Err(bytes) }
    }
    assert_eq!(skip(&mut [1, 2, 3], 2).unwrap_err(), [3]);
}

#[test]
fn a_consumed_self_drops_after_temporaries_locals_and_parameters() {
    struct Pair(Witness, Witness);
    #[ownership]
    impl Pair {
        fn split(self, _other: Witness, stop: bool) -> Option<Id> {
            let _local = self.0.journal.witness("local");
            self.0.journal.witness("temporary").name.find('t').filter(|_| !stop)?;
            drop(self.1);
            Some(Id(0))
        }
    }
    let journal = Journal::new();
    let pair = || Pair(journal.witness("0"), journal.witness("1"));
    pair().split(journal.witness("other"), true);
    assert_eq!(journal.take(), "temporary local other 0 1");
    pair().split(journal.witness("other"), false);
    assert_eq!(journal.take(), "temporary 1 local other 0");
}

/// rust-lang/rust-clippy#14008: Clippy finds no unmet expectation here.
#[test]
fn a_wrapped_function_may_expect_lints() {
    #[ownership]
    #[expect(clippy::unnecessary_wraps, clippy::needless_return, reason = "under test")]
    #[expect(clippy::needless_pass_by_value, reason = "under test")]
    fn length(
        text: String,
        #[expect(unused_variables, reason = "under test")] spare: String,
    ) -> Option<Id> {
        return Some(Id(text.len().count_ones()));
    }
    assert_eq!(length("abc".into(), String::new()), Some(Id(2)));
}
