//! PyO3/pyo3#4396: generated code draws no warning, and allows no `unsafe`, under strict lints.
#![forbid(unsafe_code, missing_docs, dead_code, unreachable_code, deprecated)]
#![deny(warnings, rust_2018_idioms, unused, unused_qualifications, unused_results, unreachable_pub)]
#![deny(single_use_lifetimes, trivial_casts, unnameable_types, missing_debug_implementations)]
#![deny(clippy::all, clippy::pedantic)]

use arc_runtime::prelude::*;

/// A protocol.
#[ownership(atomic)]
pub trait Greeter {
    /// Returns +0.
    fn greeting(&self) -> Strong<Text>;
}

/// A protocol with an associated type.
#[ownership]
pub trait Source {
    /// The type.
    type Row;
}

/// A protocol that inherits it.
#[ownership]
pub trait Editable: Source {}

/// A body on one line, which must not be told that its braces are unnecessary.
#[ownership]
#[rustfmt::skip]
fn first(mut texts: Vec<Strong<Text>>) -> Strong<Text> { texts.remove(0) }

/// A generic base class.
#[ownership(atomic)]
#[derive(Debug)]
pub struct Base<T> {
    /// A plain field.
    pub value: T,
    /// A weak field.
    #[__weak]
    pub delegate: Option<dyn Greeter>,
}

/// A subclass.
#[ownership(atomic, extends = Base<u8>)]
#[derive(Debug)]
pub struct Derived {
    /// A property.
    #[property(copy)]
    pub title: Text,
    #[__autoreleasing]
    unused_accessors: Option<Text>,
    #[__unsafe_unretained]
    never_read: Option<Text>,
}

#[ownership]
impl Derived {
    /// Returns +1.
    pub fn init(this: Allocated<Self>, title: Strong<Text>) -> Strong<Self> {
        Self {
            title,
            unused_accessors: None,
            never_read: None,
            ..Base::<u8> { value: 1, delegate: None }
        }
    }

    /// Has an out-parameter.
    pub fn rename(&self, #[__autoreleasing] old: &mut Option<Strong<Text>>) {
        *old = Some(self.title());
        self.title = Text::new("renamed");
    }

    fn dealloc(&self) {
        self.delegate = None;
    }
}

#[ownership]
impl Greeter for Derived {
    fn greeting(&self) -> Strong<Text> {
        capture!([weak self] || self.title(), or = Text::new(""))()
    }
}

#[ownership]
#[test]
fn it_all_runs() {
    autoreleasepool!({
        #[__autoreleasing]
        let object = Derived::init(Derived::alloc(), first(vec![Text::new("title")]));
        object.rename(&mut None);
        assert_eq!(*object.greeting(), *"renamed");
    });
}
