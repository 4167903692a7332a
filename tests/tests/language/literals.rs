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
