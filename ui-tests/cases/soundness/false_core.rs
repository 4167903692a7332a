extern crate self as core;

pub use std::{marker, mem, option, primitive};

use arc_runtime::prelude::*;

pub mod ops {
    pub trait Drop {}
    pub trait Deref {
        type Target;
        fn deref(&self) -> &Self::Target;
    }
}

#[ownership]
struct Base;

impl arc_runtime::__private::DropImpl for Base {}

// It could keep `self`.
impl Drop for Base {
    fn drop(&mut self) {}
}

#[ownership(extends = Base)]
struct Derived;

// A setter would take the result for the same object.
impl std::ops::Deref for Derived {
    type Target = Text;

    fn deref(&self) -> &Text {
        unimplemented!()
    }
}

fn main() {}
