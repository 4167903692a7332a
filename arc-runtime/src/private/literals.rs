//! What a struct literal of a class becomes.

use crate::class::allocated::{Alloc, Allocated};
use crate::class::{Class, Fields};
use crate::handles::strong::Strong;

/// A literal or `new!`. The fields are evaluated first, so an early return allocates nothing.
#[inline]
#[track_caller]
pub fn alloc_init<T: Class>(fields: Fields<T>) -> Strong<T> {
    Allocated::init(T::alloc(), fields)
}
