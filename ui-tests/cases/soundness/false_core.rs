extern crate self as core;

pub use std::{marker, mem, option, primitive};

use arc_runtime::prelude::*;

pub mod ops {
    pub trait Drop {}
}

#[ownership]
struct Base;

impl arc_runtime::__private::DropImpl for Base {}

// It could keep `self`.
impl Drop for Base {
    fn drop(&mut self) {}
}

fn main() {}
