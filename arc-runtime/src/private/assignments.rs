//! `self.field = value`, and `self.field += value` with its like.
//!
//! Each is given `self` too, as the `Owner`. A field with a `did_set` takes only the class that
//! declares it, so the compiler coerces a subclass to that.

use crate::class::field::{Field, store_field};
use crate::class::observed::{DidSet, Observed};
use crate::class::qualifier::Qualifier;
use crate::class::threading::Threading;
use crate::class::var::Var;
use crate::class::var::storage::{Compound, Storage};
use crate::handles::storable::Storable;

/// The left-hand side of `self.field = value`.
#[diagnostic::on_unimplemented(
    message = "cannot assign to this field through `&self`",
    label = "only a `#[var]`, or a field with an ownership qualifier, can be assigned",
    note = "put `#[var]` on the field"
)]
pub trait Assign<Owner: ?Sized, V, How> {
    /// Stores. It does not call the setter, which may be written with this very line.
    #[track_caller]
    fn store(&self, owner: &Owner, value: V);
}

impl<Q: Qualifier, M: Threading, O: ?Sized, V: Storable<Q::Value, How>, How> Assign<O, V, How>
    for Field<Q, M>
{
    #[inline(always)]
    fn store(&self, _: &O, value: V) {
        store_field(self, value);
    }
}

impl<T, S: Storage<T>, O: ?Sized> Assign<O, T, ()> for Var<T, S> {
    #[inline(always)]
    fn store(&self, _: &O, value: T) {
        Self::store(self, value);
    }
}

impl<Q: Qualifier, M: Threading, C, V, How, const INDEX: usize> Assign<C, V, How>
    for Observed<Field<Q, M>, C, INDEX>
where
    C: DidSet<Q::Loaded, INDEX>,
    V: Storable<Q::Value, How>,
{
    #[inline]
    fn store(&self, owner: &C, value: V) {
        owner.did_set(Field::replace(self, value));
    }
}

impl<T: Clone, S: Storage<T>, C: DidSet<T, INDEX>, const INDEX: usize> Assign<C, T, ()>
    for Observed<Var<T, S>, C, INDEX>
{
    #[inline]
    fn store(&self, owner: &C, value: T) {
        owner.did_set(Var::replace(self, value));
    }
}

/// The left-hand side of `self.field += operand`.
#[diagnostic::on_unimplemented(
    message = "cannot change this field through `&self`",
    label = "only a `#[var]` takes a compound assignment",
    note = "put `#[var]` on the field"
)]
pub trait Update<Owner: ?Sized, T, R> {
    /// Applies the operator to the field's value, as one step.
    fn update(&self, owner: &Owner, operand: R, operator: impl Fn(&mut T, R));
}

impl<T: 'static, S: Compound<T, R>, O: ?Sized, R> Update<O, T, R> for Var<T, S> {
    #[inline(always)]
    fn update(&self, _: &O, operand: R, operator: impl Fn(&mut T, R)) {
        Self::update(self, operand, operator);
    }
}

impl<T: Clone, S: Compound<T, R>, C: DidSet<T, INDEX>, R, const INDEX: usize> Update<C, T, R>
    for Observed<Var<T, S>, C, INDEX>
{
    #[inline]
    fn update(&self, owner: &C, operand: R, operator: impl Fn(&mut T, R)) {
        owner.did_set(Var::fetch_update(self, operand, operator));
    }
}
