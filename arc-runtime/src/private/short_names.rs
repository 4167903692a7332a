//! Short ways to write what every class's expansion mentions. Each token and each import costs its
//! user compile time.

pub use std::fmt::{self, Debug, Formatter};
pub use std::marker::{Send, Sync};
pub use std::option::Option::{self, Some};
pub use std::ptr::write;

use super::{
    Atomic, AutoreleasingRef, Confined, CopiedRef, Field, Inherited, Root, StrongRef,
    UnretainedRef, WeakRef,
};
pub use crate::{Class, Storable, Strong};

/// The hidden field of a confined class that extends no other.
pub type ConfinedHeader = Inherited<Root<Confined>>;
/// That of an atomic one.
pub type AtomicHeader = Inherited<Root<Atomic>>;

/// `#[__strong] T`.
pub type StrongField<T, M> = Field<StrongRef<Strong<T>>, M>;
/// `#[__strong] Option<T>`.
pub type NullableField<T, M> = Field<StrongRef<Option<Strong<T>>>, M>;
/// `#[property(copy)] T`.
pub type CopiedField<T, M> = Field<CopiedRef<Strong<T>>, M>;
/// `#[property(copy)] Option<T>`.
pub type NullableCopiedField<T, M> = Field<CopiedRef<Option<Strong<T>>>, M>;
/// `#[__weak] Option<T>`.
pub type WeakField<T, M> = Field<WeakRef<T>, M>;
/// `#[__autoreleasing] Option<T>`.
pub type AutoreleasingField<T, M> = Field<AutoreleasingRef<T>, M>;
/// `#[__unsafe_unretained] T`.
pub type UnretainedField<T, M> = Field<UnretainedRef<Strong<T>>, M>;
/// `#[__unsafe_unretained] Option<T>`.
pub type NullableUnretainedField<T, M> = Field<UnretainedRef<Option<Strong<T>>>, M>;

/// What the items beside a class's struct import.
pub mod bare_class_scope {
    pub use crate::__private::{self as __arc, NoHook as _, NotALink as _, Unchecked as _};
}

/// That, and the names of the generated parameters, to hide any constant of the user's that has one.
pub mod class_scope {
    pub use super::bare_class_scope::*;

    /// A setter's parameter.
    pub fn new_value() {}
    /// That of `Debug::fmt`.
    pub fn formatter() {}
}
