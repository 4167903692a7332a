use arc_runtime::prelude::*;

#[ownership]
struct Shape;

#[ownership]
impl Copying for Shape {
    fn copy(&self) -> Strong<Self> {
        Self {}
    }
}

#[ownership(extends = Shape)]
struct Polygon;

#[ownership(extends = Polygon)]
struct Labelled<T> {
    label: T,
}

impl<T: Clone + 'static> Copying for Labelled<T> {
    fn copy(&self) -> Strong<Self> {
        new!(Self { label: self.label.clone(), ..Polygon { ..Shape {} } })
    }
}

#[ownership(extends = Shape)]
struct Weighted<T> {
    weight: T,
}

#[ownership]
impl Copying for Weighted<u8> {
    fn copy(&self) -> Strong<Self> {
        Self { weight: self.weight, ..Shape {} }
    }
}

fn main() {}
