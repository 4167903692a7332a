use arc_runtime::prelude::*;

#[ownership]
struct Point {
    x: i32,
    measure: Box<dyn Fn(&str) -> usize>,
}

#[ownership]
struct Unit;

#[ownership]
struct Pair<T> {
    value: T,
    #[__strong]
    next: Option<Self>,
}

#[derive(PartialEq)]
enum Shape {
    Point { x: i32 },
}

#[ownership]
impl<T> Pair<T> {
    fn new_list(values: Vec<T>) -> Option<Strong<Self>> {
        values.into_iter().rev().fold(None, |next, value| Some(Pair { value, next }))
    }
}

#[ownership]
fn new_point(x: i32) -> Strong<Point> {
    let Shape::Point { x } = Shape::Point { x };
    let point = Point { x, measure: Box::new(|text| text.len() * 2) };
    assert_eq!((point.measure)("ab"), 4);
    point
}

#[ownership]
#[test]
fn a_written_type_makes_a_literal_allocate() {
    let typed: Strong<Pair<u8>> = Pair { value: 1, next: Some(Pair { value: 2, next: None }) };
    let from_closure = || -> Strong<Unit> { Unit {} };
    let in_pool = autoreleasepool!({
        let unit: Option<Strong<Unit>> = Some(Unit {});
        unit
    });
    assert_eq!((typed.next().unwrap().value, new_point(3).x), (2, 3));
    assert!(!from_closure().is_same(&in_pool.unwrap()));
}

#[test]
fn generic_classes_infer_their_arguments() {
    assert_eq!(Pair::new_list(vec!["a", "b"]).unwrap().next().unwrap().value, "b");
    assert_eq!(new!(Pair::<_> { value: 'x', next: None },).value, 'x');
}

#[test]
fn an_init_may_build_other_objects_of_its_class() {
    #[ownership]
    fn init_with_length(this: Allocated<Pair<usize>>, length: usize) -> Strong<Pair<usize>> {
        let mut next = None;
        for value in 1..length {
            next = Some(Pair { value, next });
        }
        Pair { value: length, next }
    }
    assert_eq!(init_with_length(Pair::alloc(), 3).next().unwrap().value, 2);
}

#[ownership]
#[deny(unused_variables)]
impl Pair<u8> {
    fn init_with_tail(this: Allocated<Self>, is_short: bool) -> Strong<Self> {
        let tail: Strong<Self> = Self { value: 2, next: None };
        if is_short {
            return Self { value: 0, next: None };
        }
        Self { value: 1, next: Some(tail) }
    }

    fn init_with_odd(this: Allocated<Self>, values: &[u8]) -> Option<Strong<Self>> {
        for &value in values {
            if value % 2 == 1 {
                return Some(Self { value, next: None });
            }
        }
        None
    }

    #[expect(clippy::needless_pass_by_value, reason = "`new!` makes memory of its own")]
    fn init_with_macro(this: Allocated<Self>) -> Strong<Self> {
        new!(Self { value: 7, next: None })
    }
}

#[test]
fn only_the_literal_that_an_init_ends_with_fills_its_memory() {
    assert_eq!(Pair::init_with_tail(Pair::alloc(), false).next().unwrap().value, 2);
    assert_eq!(Pair::init_with_tail(Pair::alloc(), true).value, 0);
    assert_eq!(Pair::init_with_odd(Pair::alloc(), &[2, 5]).unwrap().value, 5);
    assert_eq!(Pair::init_with_macro(Pair::alloc()).value, 7);
}

#[ownership]
#[test]
fn literals_allocate_in_vectors_and_behind_impl_trait() {
    fn counted() -> impl Iterator<Item = Strong<Pair<u8>>> {
        (1..3).map(|value| Pair { value, next: None })
    }
    let mut pairs: Vec<Strong<Pair<u8>>> = vec![Pair { value: 0, next: None }];
    pairs.extend(counted());
    assert_eq!(pairs.iter().map(|pair| pair.value).collect::<Vec<_>>(), [0, 1, 2]);
}

#[test]
fn a_literal_that_is_assigned_to_is_a_pattern() {
    #[ownership]
    fn doubled(pair: &Pair<u8>) -> Strong<Pair<u8>> {
        let value;
        Pair { value, .. } = *pair;
        Pair { value: value * 2, next: None }
    }
    assert_eq!(doubled(&new!(Pair::<_> { value: 2, next: None })).value, 4);
}

#[test]
fn new_takes_type_arguments_with_or_without_a_turbofish() {
    #[ownership]
    struct Pair<A, B> {
        both: (A, B),
    }
    macro_rules! make {
        ($class:ty) => {
            new!($class { both: (5, 6) })
        };
    }
    assert_eq!(new!(Pair<u8, Vec<_>> { both: (1, vec![2]) }).both, (1, vec![2]));
    assert_eq!(new!(Pair::<_, _> { both: (3, 4) }).both, (3, 4));
    assert_eq!(make!(Pair<u8, u8>).both, (5, 6));
}
