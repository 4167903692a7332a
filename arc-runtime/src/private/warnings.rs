//! Clang's warnings. On stable Rust a macro warns by naming a deprecated item.

use crate::class::field::Field;
use crate::class::qualifier::{UnretainedRef, WeakRef};
use crate::class::threading::Threading;
use crate::handles::object::Object;
use crate::handles::storable::OwningHandle;

/// For the fields that keep a new object alive. The others have an inherent method, which wins.
pub trait KeepsNewObjects {
    /// Does not warn.
    fn __arc_retained_assign(&self) {}
}

impl<T: ?Sized> KeepsNewObjects for T {}

impl<T: ?Sized + Object, M: Threading> Field<WeakRef<T>, M> {
    /// Warns.
    #[deprecated(
        note = "a new object is stored only weakly, so it dies at once; keep it in a strong \
                variable first"
    )]
    pub fn __arc_retained_assign(&self) {}
}

impl<V: OwningHandle, M: Threading> Field<UnretainedRef<V>, M> {
    /// Warns.
    #[deprecated(
        note = "a new object is stored without being retained, so it dies at once; keep it in a \
                strong variable first"
    )]
    pub fn __arc_retained_assign(&self) {}
}

/// Warns.
#[deprecated(
    note = "a new object is bound to a variable that does not own it, so it dies at once; keep \
            it in a strong variable first"
)]
pub const fn arc_unsafe_retained_assign() {}

/// Warns.
#[deprecated(
    note = "`self` stores a block that captures `self` strongly, so neither is freed; capture \
            `weak self`"
)]
pub const fn arc_retain_cycle() {}
