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
