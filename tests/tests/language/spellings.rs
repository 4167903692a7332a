//! Less usual ways to write classes and their methods.
#![deny(unused_variables, non_snake_case, unfulfilled_lint_expectations)]

use std::any::Any;
use std::mem::DropGuard;
use std::pin::pin;

use arc_runtime::{Unretained, debug, prelude::*};
use arc_tests::confined::{Leaf, Node};
use arc_tests::{Journal, poll};

#[ownership]
struct Slot<T> {
    #[var(setter = put)]
    value: T,
    #[__strong]
    #[property(strong, nonatomic)]
    next: Option<Self>,
}

#[ownership]
#[expect(clippy::needless_arbitrary_self_type, reason = "the spelling is under test")]
impl<T> Slot<T> {
    fn new(value: T) -> Strong<Self> {
        Self { value, next: None }
    }

    fn link(self: &Self, next: &Self) {
        self.next = next;
    }

    fn erased(&self) -> impl Future<Output = Id> + use<T> {
        std::future::ready(self.to_id())
    }

    #[overridable]
    fn label<'a>(self: &'a Self, fallback: &'a str) -> &'a str {
        fallback
    }
}

#[ownership(extends = Slot<T>)]
struct Named<T> {
    name: String,
}

#[ownership]
#[expect(clippy::needless_arbitrary_self_type, reason = "the spelling is under test")]
impl<T> Named<T> {
    #[overrides]
    fn label<'a>(self: &'a Self, _: &'a str) -> &'a str {
        &self.name
    }
}

#[test]
fn a_receiver_may_be_written_with_its_type() {
    let plain = Slot::new(1_u8);
    let named =
        new!(Named::<u8> { name: "named".into(), ..Slot::<u8> { value: 2_u8, next: None } });
    plain.link(&named);
    plain.put(3);
    assert_eq!((plain.label("none"), plain.next().unwrap().label("none")), ("none", "named"));
    assert!(
        plain.value() == 3 && poll(pin!(async { assert!(plain.erased().await.is_same(&plain)) }))
    );
}

#[ownership]
#[expect(unused_variables, reason = "the lint is under test")]
impl Slot<u32> {
    #[overridable]
    fn one(&self, unused: u8) -> u8 {
        1
    }
}

#[ownership]
impl Slot<u64> {
    #[overridable]
    #[expect(unused_variables, non_snake_case, reason = "the lints are under test")]
    fn Two(&self, unused: u8) -> u8 {
        2
    }
}

#[test]
fn an_expected_lint_may_be_in_an_overridable_body() {
    assert_eq!((Slot::new(0_u32).one(0), Slot::new(0_u64).Two(0)), (1, 2));
}

#[test]
#[deny(deprecated)]
fn a_lint_that_a_method_allows_is_allowed_for_its_signature() {
    #[deprecated]
    struct Old;
    #[ownership]
    struct Base;
    #[ownership]
    impl Base {
        #[overridable]
        #[expect(deprecated, reason = "the lint is under test")]
        fn takes(&self, _: Option<Old>) -> u8 {
            1
        }
    }
    #[ownership(extends = Base)]
    struct Derived;
    #[ownership]
    impl Derived {
        #[overrides]
        #[expect(deprecated, reason = "the lint is under test")]
        fn takes(&self, _: Option<Old>) -> u8 {
            2
        }
    }
    assert_eq!(new!(Derived { ..Base {} }).takes(None), 2);
}

/// Nothing else implies the bound for a parameter that the class does not have.
#[test]
fn every_type_parameter_of_a_class_impl_is_static() {
    #[ownership]
    struct Task<F> {
        work: F,
    }
    #[ownership]
    impl<F: Fn() -> R, R> Task<F> {
        fn new(work: F) -> Strong<Self> {
            Self { work }
        }

        fn run(&self) -> Box<dyn Any> {
            Box::new((self.work)())
        }
    }
    #[ownership]
    impl<F: Fn() -> R, R> Task<F> {
        #[overridable]
        fn run_again(&self) -> Box<dyn Any> {
            Box::new((self.work)())
        }
    }
    let task = Task::new(|| 3_u8);
    assert_eq!(
        [task.run(), task.run_again()].map(|result| *result.downcast::<u8>().unwrap()),
        [3, 3]
    );
}

#[test]
fn a_fields_type_may_name_a_constant_of_self() {
    macro_rules! row {
        ($length:expr) => {
            [u8; $length]
        };
    }
    #[ownership]
    #[derive(core::fmt::Debug, std::default::Default)]
    struct Grid {
        plain: [u8; Self::WIDTH],
        by_macro: row!(Self::WIDTH + 1),
    }
    impl Grid {
        const WIDTH: usize = 2;
    }
    assert_eq!(
        format!("{:?}", Strong::<Grid>::default()),
        "Grid { plain: [0, 0], by_macro: [0, 0, 0] }"
    );
}

#[test]
fn a_default_bounds_a_parameter_that_a_macro_hides() {
    macro_rules! hidden {
        () => {
            T
        };
    }
    #[ownership]
    #[derive(Default)]
    struct Holder<T> {
        value: hidden!(),
    }
    assert_eq!(Strong::<Holder<u8>>::default().value, 0);
}

macro_rules! implement_reset {
        ($this:ident, $place:expr) => {
            #[ownership]
            impl Slot<i8> {
                fn reset(&$this) {
                    $place = 5;
                    ($this).value += 1;
                }
            }
        };
    }
implement_reset!(self, self.value);

#[test]
fn an_assignment_may_come_through_a_macros_fragments() {
    let slot = Slot::new(0_i8);
    slot.reset();
    assert_eq!(slot.value(), 6);
}

#[ownership]
#[test]
fn plain_data_behind_a_mutable_parameter_is_assigned_as_ever() {
    struct Size {
        width: u8,
    }
    fn widen(size: &mut Size) {
        size.width = 2;
    }
    let mut size = Size { width: 1 };
    widen(&mut size);
    assert_eq!(size.width, 2);
}

#[ownership]
#[test]
fn an_impl_inside_an_annotated_body_is_annotated_too() {
    struct Factory;
    impl Factory {
        fn new_leaf() -> Strong<Leaf> {
            Leaf { value: 3 }
        }
    }
    assert_eq!(Factory::new_leaf().value, 3);
}

#[ownership]
impl Slot<u16> {
    fn init_counting(this: Allocated<Self>, length: u16) -> Strong<Self> {
        let mut next = None;
        for value in 1..length {
            let link: Strong<Self> = Self { value, next };
            next = Some(link);
        }
        Self { value: length, next }
    }
}

#[test]
fn a_literal_in_a_loop_leaves_an_inits_memory_for_the_result() {
    let values =
        std::iter::successors(Some(Slot::init_counting(Slot::alloc(), 3)), |slot| slot.next());
    assert_eq!(values.map(|slot| slot.value()).collect::<Vec<_>>(), [3, 2, 1]);
}

#[ownership]
#[test]
fn a_pool_resolves_the_conditions_in_its_own_block() {
    let node = Node::new(&Journal::new(), "node");
    autoreleasepool!({
        #[cfg_attr(true, __autoreleasing)]
        let pooled = node;
        #[__unsafe_unretained]
        let nothing: Unretained<Node> = None;
        assert_eq!((pooled.name(), debug::pools().pending()), ("node", 1));
        assert_eq!(format!("{nothing:?}"), "(unretained 0x0)");
    });
}

#[test]
fn a_future_made_under_a_lock_may_await() {
    let leaf = new!(Leaf { value: 1 });
    let future = synchronized!(leaf, { async { std::future::ready(()).await } });
    assert!(poll(pin!(future)));
}

#[test]
fn a_captured_closure_keeps_its_blocks_label() {
    let leaf = new!(Leaf { value: 1 });
    let closure = capture!([strong leaf] || 'found: {
        if leaf.value == 1 {
            break 'found true;
        }
        false
    });
    assert!(closure());
}

#[test]
fn a_protocol_may_keep_an_associated_type_to_sized_implementors() {
    #[ownership]
    trait Source {
        type Item;
        type Extra
        where
            Self: Sized;
        fn item(&self) -> <Self as Source>::Item;
    }
    impl Source for Slot<u8> {
        type Item = u8;
        type Extra = ();
        fn item(&self) -> u8 {
            self.value()
        }
    }
    let source: Strong<dyn Source<Item = u8>> = Slot::new(4_u8).upcast();
    assert_eq!(source.item(), 4);
}

#[test]
fn guards_the_never_type_and_selected_code_work_in_a_class() {
    #[ownership]
    struct Parser {
        #[__weak]
        last: Option<Leaf>,
        #[var]
        outcome: Result<u8, !>,
    }
    #[ownership]
    impl Parser {
        #[overridable]
        #[expect(clippy::unnecessary_wraps, reason = "the type is under test")]
        fn leaf(&self, text: Option<&str>) -> Result<Strong<Leaf>, !> {
            let _on_return = DropGuard::new((), |()| self.set_outcome(Ok(1)));
            match text {
                Some(text) if let Ok(value) = text.parse() => Ok(Leaf { value }),
                None if let Some(last) = self.last() => Ok(last),
                _ => cfg_select! {
                    test => Ok(new!(Leaf { value: 0 })),
                    _ => self.fail(),
                },
            }
        }
        #[overridable]
        #[expect(dead_code, reason = "only the other arm calls it")]
        fn fail(&self) -> ! {
            unreachable!("after {:?}", self.outcome())
        }
    }
    autoreleasepool!({
        let parser = new!(Parser { last: None, outcome: Ok(0) });
        let Ok(seven) = parser.leaf(Some("7"));
        parser.set_last(&seven);
        let values = [None, Some("x")].map(|text| parser.leaf(text).map(|leaf| leaf.value));
        assert_eq!((values, parser.outcome()), ([Ok(7), Ok(0)], Ok(1)));
    });
}
