use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::BuildHasher;

use arc_runtime::prelude::*;
use arc_tests::{Journal, Witness};

#[ownership]
#[derive(Debug)]
struct Below<T> {
    r#type: T,
    #[__strong]
    next: Option<Below<T>>,
    #[__weak]
    back: Option<Below<T>>,
    #[cfg(false)]
    #[__strong]
    absent: DoesNotExist,
}

#[derive(Debug)]
#[ownership]
struct Above {
    #[__strong]
    text: Text,
}

#[ownership(extends = Above)]
#[derive(Debug)]
struct Derived {
    level: u8,
}

#[test]
fn debug_shows_only_the_users_fields_and_survives_cycles() {
    let below = new!(Below::<u8> { r#type: 1, next: None, back: None });
    assert_eq!(format!("{below:?}"), "Below { type: 1, next: None, back: None }");
    below.set_back(&below);
    below.set_next(&below);
    let printed = format!("{below:?}");
    assert!(printed.contains("next: (cycle)") && printed.contains("back: <Below 0x"), "{printed}");
    assert_eq!(format!("{below:?}"), printed, "a finished print leaves nothing marked");
    below.set_next(None);

    let derived = new!(Derived { level: 2, ..Above { text: Text::new("hi") } });
    assert_eq!(format!("{derived:?}"), r#"Derived { level: 2, base: Above { text: "hi" } }"#);
}

#[test]
fn comparison_and_hash_derives_ignore_the_header() {
    #[ownership]
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    struct Key {
        rank: u8,
        #[__strong]
        label: Option<Text>,
    }
    let key = |rank, label| new!(Key { rank, label: Some(Text::new(label)) });
    let (first, hasher) = (key(1, "a"), HashSet::<()>::new().hasher().clone());
    let _second_reference = first.clone();
    assert_eq!((&first, hasher.hash_one(&first)), (&key(1, "a"), hasher.hash_one(key(1, "a"))));
    assert!(first < key(1, "b") && key(1, "b") < key(2, "a"));
}

#[test]
fn comparison_and_hash_derives_include_the_base() {
    #[ownership]
    #[derive(PartialEq, Hash)]
    struct Base {
        rank: u8,
    }
    #[ownership(extends = Base)]
    #[derive(PartialEq, Hash)]
    struct Key;

    let [one, same, two] = [1, 1, 2].map(|rank| new!(Key { ..Base { rank } }));
    let hasher = std::hash::RandomState::new();
    assert!(one == same && hasher.hash_one(&one) == hasher.hash_one(&same));
    assert!(one != two && hasher.hash_one(&one) != hasher.hash_one(&two));
}

#[test]
fn a_handle_to_an_error_gives_its_source() {
    use std::error::Error;

    #[ownership]
    #[derive(Debug)]
    struct Failure {
        cause: std::fmt::Error,
    }
    impl std::fmt::Display for Failure {
        fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("failed")
        }
    }
    impl Error for Failure {
        fn source(&self) -> Option<&(dyn Error + 'static)> {
            Some(&self.cause)
        }
    }

    let error: Box<dyn Error> = Box::new(new!(Failure { cause: std::fmt::Error }));
    assert!(error.to_string() == "failed" && error.source().unwrap().is::<std::fmt::Error>());
}

#[test]
fn raw_names_handle_types_and_cfg_attr_work_in_fields() {
    #[ownership]
    struct r#Loop {
        #[__strong]
        r#ref: Option<Strong<Number>>,
        #[cfg_attr(true, __weak)]
        #[cfg_attr(false, __strong)]
        r#in: Option<r#Loop>,
    }
    let object = new!(r#Loop { r#ref: None, r#in: None });
    object.set_ref(Number::new(4));
    object.set_in(new!(r#Loop { r#ref: None, r#in: None }));
    assert_eq!((object.r#ref().unwrap().as_i64(), object.class_name()), (4, "Loop"));
    assert!(object.r#in().is_none());
}

#[test]
fn a_macro_may_make_a_class() {
    macro_rules! holder {
        ($visibility:vis $name:ident, $field:ident: $type:ty, #[$qualifier:meta]) => {
            #[ownership]
            $visibility struct $name {
                #[$qualifier]
                $field: $type,
            }
            #[ownership]
            impl $name {
                fn new() -> Strong<$name> {
                    $name { $field: None }
                }
                fn store(&self, number: &Number) {
                    self.$field = number;
                }
            }
        };
    }
    holder!(pub(crate) Holder, number: Option<Number>, #[__strong]);
    let holder = Holder::new();
    holder.store(&Number::new(5));
    assert_eq!(holder.number().unwrap().as_i64(), 5);
}

mod bag {
    use super::{Debug, Witness, ownership};

    #[ownership(atomic)]
    pub(super) struct Bag<T: Debug, const N: usize = 1>
    where
        T: Clone,
    {
        pub(super) items: [T; N],
        pub(super) witness: Witness,
    }
}

#[ownership]
impl<T: Debug + Clone + Send + Sync, const N: usize> bag::Bag<T, N> {
    fn dealloc(&self) {
        self.witness.journal.note(format!("{:?}", self.items));
    }
}

#[test]
fn the_hook_of_a_generic_class_runs_from_another_module() {
    let journal = Journal::new();
    drop(new!(bag::Bag::<u8> { items: [7], witness: journal.witness("fields") }));
    assert_eq!(journal.take(), "[7] fields");
}

#[test]
fn a_method_may_be_annotated_alone() {
    #[ownership]
    struct Lone {
        witness: Witness,
        #[__strong]
        number: Option<Number>,
    }
    impl Lone {
        #[ownership]
        fn fill(&self) {
            self.number = Number::new(1);
        }

        #[ownership]
        fn dealloc(&self) {
            self.witness.journal.note(format!("{:?}", self.number()));
        }
    }
    let journal = Journal::new();
    new!(Lone { witness: journal.witness("fields"), number: None }).fill();
    assert_eq!(journal.take(), "Some(1) fields");
}

/// rust-lang/futures-rs#2099
mod through_a_reexport {
    #![no_implicit_prelude]

    mod facade {
        pub(super) use ::arc_runtime as runtime;
    }

    use facade::runtime;

    #[runtime::ownership(crate = runtime, atomic)]
    trait Marker {}

    #[runtime::ownership(atomic, crate = facade::runtime)]
    #[derive(Debug)]
    struct Thing {
        #[property(weak)]
        other: Option<Thing>,
    }

    impl Marker for Thing {}

    #[runtime::ownership(crate = runtime)]
    impl Thing {
        fn made() -> runtime::Strong<Self> {
            Self { other: ::core::option::Option::None }
        }

        fn dealloc(&self) {
            self.other = self;
        }
    }

    #[::core::prelude::v1::test]
    fn every_macro_works_with_no_prelude() {
        runtime::autoreleasepool!({
            let thing = runtime::new!(Thing { other: ::core::option::Option::Some(Thing::made()) });
            let has_other = runtime::capture!([weak thing] || thing.other().is_some(), or = false);
            let _marker: &dyn Marker = &*thing;
            ::core::assert!(has_other());
        });
    }
}

#[test]
fn a_long_chain_of_classes_stays_within_the_compilers_limits() {
    macro_rules! chain {
        ($($class:ident $next:ident)*) => {$(
            #[ownership(atomic)]
            struct $class {
                #[__strong]
                next: Option<$next>,
            }
        )*};
    }
    chain!(A B B C C D D E E F F G G H H I I J J K K L L M M N N O O
        P P Q Q R R S S T T U U V V W W X X Y Y Z Z A);
    let first = new!(A { next: Some(new!(B { next: None })) });
    assert!(std::thread::spawn(move || first.next().is_some()).join().unwrap());
}

/// `JelteF/derive_more#399`
#[test]
fn a_derived_debug_bounds_associated_types() {
    #[ownership]
    #[derive(Debug)]
    struct Cursor<I: Iterator> {
        rest: I,
        current: Option<I::Item>,
    }
    let cursor = new!(Cursor::<_> { rest: 1..3, current: Some(0) });
    assert_eq!(format!("{cursor:?}"), "Cursor { rest: 1..3, current: Some(0) }");
}
