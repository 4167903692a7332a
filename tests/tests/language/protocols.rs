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
