use arc_runtime::prelude::*;

#[ownership]
trait Source<Key> {
    type Item: Clone;

    fn item(&self, key: Key) -> Self::Item;

    fn any<K: Into<Key>>(&self, key: K) -> Self::Item
    where
        Self: Sized,
    {
        self.item(key.into())
    }
}

/// Not dyn-compatible, which the macro sees for itself.
#[ownership]
trait Factory {
    const SEED: i64;

    fn new() -> Strong<Self>;
}

trait Generic {
    fn size<T>(&self) -> usize {
        size_of::<T>()
    }
}

#[ownership(no_dyn)]
trait Indirect: Generic {}

impl Source<i64> for Number {
    type Item = i64;

    fn item(&self, key: i64) -> i64 {
        self.as_i64() + key
    }
}

impl Factory for Number {
    const SEED: i64 = 40;

    fn new() -> Strong<Self> {
        Self::new(Self::SEED)
    }
}

impl Generic for Number {}
impl Indirect for Number {}

#[test]
fn protocols_may_be_generic_or_not_dyn_compatible() {
    #[ownership]
    struct Table {
        #[__strong]
        source: Option<dyn Source<i64, Item = i64>>,
    }
    fn size(object: &impl Indirect) -> usize {
        object.size::<u16>()
    }
    let (table, number) = (new!(Table { source: None }), <Number as Factory>::new());
    table.set_source(&number);
    assert_eq!((table.source().unwrap().item(2), number.any(1_u8), size(&*number)), (42, 41, 2));
}

#[test]
fn a_protocol_object_crosses_threads_when_its_type_says_so() {
    #[ownership(atomic)]
    struct Table {
        #[__strong]
        source: Option<dyn Source<i64, Item = i64> + Send + Sync>,
    }
    let table = new!(Table { source: None });
    table.set_source(Number::new(i64::MAX));
    assert_eq!(
        std::thread::spawn(move || table.source().unwrap().item(-1)).join().unwrap(),
        i64::MAX - 1
    );
}

/// asomers/mockall#662
#[test]
fn bounds_may_name_associated_types_through_self() {
    #[ownership]
    trait Rows
    where
        Self::Row: std::fmt::Debug,
    {
        type Row;
        type All: Iterator<Item = <Self as Rows>::Row>;

        fn all(&self) -> Self::All;
    }
    impl Rows for Number {
        type Row = i64;
        type All = std::ops::Range<i64>;

        fn all(&self) -> Self::All {
            0..self.as_i64()
        }
    }
    #[ownership]
    struct Table {
        #[__strong]
        rows: Option<dyn Rows<Row = i64, All = std::ops::Range<i64>>>,
    }
    let table = new!(Table { rows: None });
    table.set_rows(Number::new(3));
    assert_eq!(table.rows().unwrap().all(), 0..3);
}

/// asomers/mockall#468
#[test]
fn a_supertrait_that_names_self_leaves_the_protocol_a_bound() {
    #[ownership]
    trait Key: PartialEq<Self> {}
    impl Key for Number {}
    fn same<K: Key>(left: &K, right: &K) -> bool {
        left == right
    }
    assert!(same(&*Number::new(1), &*Number::new(1)));
}

/// asomers/mockall#468
#[test]
fn a_protocol_extends_one_with_an_associated_type_by_naming_it_or_with_no_dyn() {
    #[ownership]
    trait Editable: Source<u8, Item = i64> {}
    #[ownership(no_dyn)]
    trait Sortable: Source<u8> {}
    #[ownership]
    trait Source<Key> {
        type Item;

        fn item(&self, key: Key) -> Self::Item;
    }
    impl Source<u8> for Number {
        type Item = i64;

        fn item(&self, key: u8) -> i64 {
            self.as_i64() + i64::from(key)
        }
    }
    impl Editable for Number {}
    impl Sortable for Number {}
    fn first<S: Sortable>(source: &S) -> S::Item {
        source.item(0)
    }
    let editable: Strong<dyn Editable> = Number::new(1).upcast();
    assert_eq!((editable.item(2), first(&*Number::new(4))), (3, 4));
}

/// asomers/mockall#468
#[test]
fn a_protocol_leaves_a_supertraits_associated_types_open() {
    #[ownership]
    trait Editable: Source<u8> + Named
    where
        Self::Item: Into<i64>,
    {
        type Undo;
    }
    #[ownership]
    trait Named {
        type Name: ?Sized;

        fn name(&self) -> &Self::Name;
    }
    #[ownership]
    struct Digits;
    impl Source<u8> for Digits {
        type Item = u8;

        fn item(&self, key: u8) -> u8 {
            key % 10
        }
    }
    impl Named for Digits {
        type Name = str;

        fn name(&self) -> &'static str {
            "digits"
        }
    }
    impl Editable for Digits {
        type Undo = ();
    }
    let editable: Strong<dyn Editable<Item = u8, Name = str, Undo = ()>> = new!(Digits {}).upcast();
    let source: Strong<dyn Source<u8, Item = u8>> = editable.upcast();
    let named: Strong<dyn Named<Name = str>> = editable.upcast();
    assert_eq!((source.item(12), named.name()), (2, "digits"));
}

#[test]
fn a_bound_names_an_associated_type_of_a_plain_trait_or_of_one_further_up() {
    trait Plain {
        type Unit;

        fn unit(&self) -> Self::Unit;
    }
    #[ownership]
    trait Measured: Plain<Unit: Copy> {}
    #[ownership]
    trait Weighed: Measured {}
    #[ownership]
    trait Shipped: Weighed<Unit: Sized> {}
    impl Plain for Number {
        type Unit = char;

        fn unit(&self) -> char {
            'g'
        }
    }
    impl Measured for Number {}
    impl Weighed for Number {}
    impl Shipped for Number {}
    let shipped: Strong<dyn Shipped<Unit = char>> = Number::new(1).upcast();
    assert_eq!(shipped.upcast::<dyn Weighed<Unit = char>>().unit(), 'g');
}

/// Each use of it makes a protocol of the same name, from the same tokens.
macro_rules! feed_in {
    ($module:ident) => {
        mod $module {
            #[arc_runtime::ownership]
            #[allow(unreachable_pub, reason = "only a public protocol exports its macro")]
            pub trait Feed {
                type Entry;
            }
            impl Feed for arc_runtime::Number {
                type Entry = u8;
            }
        }
    };
}
feed_in!(news);
feed_in!(sport);

#[test]
fn a_supertrait_is_found_by_any_path_or_name() {
    use sport::Feed as Scores;
    #[ownership]
    trait Daily: news::Feed {}
    #[ownership(atomic)]
    trait Live: Scores {}
    impl Daily for Number {}
    impl Live for Number {}
    let daily: Strong<dyn Daily<Entry = u8>> = Number::new(1).upcast();
    let live: Strong<dyn Live<Entry = u8>> = Number::new(1).upcast();
    assert_eq!(daily.to_id(), live.to_id());
}

/// It hides the prelude's class.
#[ownership]
trait Block {}

trait Unadorned {}

macro_rules! paragraph {
    () => {
        #[ownership]
        trait Paragraph: Block + $crate::protocols::Unadorned {}
    };
}
paragraph!();

#[test]
fn a_supertrait_may_have_a_name_from_the_prelude_or_a_path_from_a_macro() {
    let paragraph: Strong<dyn Paragraph> = Number::new(1).upcast();
    assert!(paragraph.upcast::<dyn Block>().is_same(&*paragraph));
}

impl Block for Number {}
impl Unadorned for Number {}
impl Paragraph for Number {}
