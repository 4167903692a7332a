//! Overridable calls and casts.

use std::any::Any;
use std::hint::black_box;
use std::rc::Rc;

use arc_runtime::prelude::*;

use super::harness::{Row, consume, each, per_item, row, scattered};

pub(super) fn rows() -> Vec<Row> {
    let call_row = |name, ours| row(name, ours, &[("dyn", dyn_call)]).target(0.8);
    vec![
        call_row("An overridable call that nothing overrides", || call(&shape(0))),
        call_row("An overridable call, overridden 1 class down", || call(&shape(1))),
        call_row("An overridable call, overridden 4 classes down", || call(&shape(2))),
        row("Call each of 8 objects of 3 classes", mixed::<8>, &[("dyn", dyn_mixed::<8>)])
            .target(0.8),
        row(
            "Call each of 100,000 objects of 3 classes",
            mixed::<100_000>,
            &[("dyn", dyn_mixed::<100_000>)],
        )
        .target(0.8),
        row("Downcast to the object's own class", downcast, &[("Any", any_downcast)]),
    ]
}

#[ownership]
struct Shape {
    size: usize,
}

#[ownership]
impl Shape {
    #[overridable]
    fn area(&self) -> usize {
        self.size
    }
}

#[ownership(extends = Shape)]
struct Polygon;

#[ownership]
impl Polygon {
    #[overrides]
    fn area(&self) -> usize {
        self.size * 2
    }
}

#[ownership(extends = Polygon)]
struct Quadrilateral;

#[ownership(extends = Quadrilateral)]
struct Rectangle;

#[ownership(extends = Rectangle)]
struct Square;

#[ownership]
impl Square {
    #[overrides]
    fn area(&self) -> usize {
        self.size * 3
    }
}

fn shape(size: usize) -> Strong<Shape> {
    match size % 3 {
        0 => new!(Shape { size }),
        1 => new!(Polygon { ..Shape { size } }).upcast(),
        _ => new!(Square { ..Rectangle { ..Quadrilateral { ..Polygon { ..Shape { size } } } } })
            .upcast(),
    }
}

trait Area {
    fn area(&self) -> usize;
}

struct Scaled<const FACTOR: usize>(usize);

impl<const FACTOR: usize> Area for Scaled<FACTOR> {
    fn area(&self) -> usize {
        self.0 * FACTOR
    }
}

fn dyn_shape(size: usize) -> Rc<dyn Area> {
    match size % 3 {
        0 => Rc::new(Scaled::<1>(size)),
        1 => Rc::new(Scaled::<2>(size)),
        _ => Rc::new(Scaled::<3>(size)),
    }
}

fn call(shape: &Shape) -> f64 {
    each(|| consume(black_box(shape).area()))
}

fn dyn_call() -> f64 {
    let shape = &*dyn_shape(1);
    each(|| consume(black_box(shape).area()))
}

fn sum_areas<T>(shapes: &[T], area: impl Fn(&T) -> usize) -> f64 {
    let passes = 200_000 / shapes.len();
    per_item(passes * shapes.len(), || {
        for _ in 0..passes {
            consume(black_box(shapes).iter().map(&area).fold(0, usize::wrapping_add));
        }
    })
}

fn mixed<const COUNT: usize>() -> f64 {
    sum_areas(&scattered(COUNT).map(shape).collect::<Vec<_>>(), |shape| shape.area())
}

fn dyn_mixed<const COUNT: usize>() -> f64 {
    sum_areas(&scattered(COUNT).map(dyn_shape).collect::<Vec<_>>(), |shape| shape.area())
}

fn downcast() -> f64 {
    let shape = &*shape(2);
    each(|| consume(black_box(shape).downcast::<Square>()))
}

fn any_downcast() -> f64 {
    let shape: &dyn Any = &Scaled::<3>(2);
    each(|| consume(black_box(shape).downcast_ref::<Scaled<3>>()))
}
