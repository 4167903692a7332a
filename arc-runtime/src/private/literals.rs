//! What a struct literal of a class becomes.

use crate::class::allocated::Allocated;
use crate::class::{Alloc, Class, Fields};
use crate::handles::strong::Strong;

super::diagnostics::tracking_the_caller! {
    /// A literal or `new!`. The fields are evaluated first, so an early return allocates nothing.
    #[inline(always)]
    pub fn alloc_init<T: Class>(fields: Fields<T>) -> Strong<T> {
        Allocated::init(T::alloc(), fields)
    }
}
