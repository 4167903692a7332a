//! Literals, qualified `let`s, and `self.field = value`.

use std::panic::Location;

use crate::class::field::Field;
use crate::class::qualifier::Qualifier;
use crate::class::threading::Threading;
use crate::handles::object::Object;
use crate::handles::storable::{Borrowed, BorrowedHandle, Itself, Owned, Reference, Storable};
use crate::handles::strong::Strong;
use crate::handles::unretained::Unretained;
use crate::handles::weak::Weak;
use crate::pool::guard::Pool;

/// The right-hand side of a qualified `let`. A place is passed by reference, so it stays usable.
/// `M` is inferred, and only keeps the impls apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a reference to an object",
    label = "an ownership qualifier applies only to objects",
    note = "give it a `Strong<T>`, a `&T`, a `Weak<T>`, or an `Option` of one; or remove the \
            qualifier"
)]
pub trait Source<M>: Sized {
    /// `Strong<T>`, or an `Option` of it if the source may be nil.
    type Value: Reference;

    /// Retains.
    fn to_value(&self) -> Self::Value;

    /// Retains, unless the source has a reference to give.
    #[inline(always)]
    fn into_value(self) -> Self::Value {
        self.to_value()
    }

    /// Makes a weak handle.
    fn to_weak_value(&self) -> Weak<ObjectOf<Self, M>>;
}

type ObjectOf<S, M> = <<S as Source<M>>::Value as Reference>::Object;

#[diagnostic::do_not_recommend]
impl<T: ?Sized + Object> Source<Itself> for Strong<T> {
    type Value = Self;

    #[inline(always)]
    fn to_value(&self) -> Self {
        self.clone()
    }

    #[inline(always)]
    fn into_value(self) -> Self {
        self
    }

    #[inline(always)]
    fn to_weak_value(&self) -> Weak<T> {
        Weak::from(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + Object> Source<Itself> for Weak<T> {
    type Value = Option<Strong<T>>;

    #[inline(always)]
    fn to_value(&self) -> Self::Value {
        self.load()
    }

    #[inline(always)]
    fn to_weak_value(&self) -> Self {
        self.clone()
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + Object> Source<Borrowed<()>> for &T {
    type Value = Strong<T>;

    #[inline(always)]
    fn to_value(&self) -> Strong<T> {
        Strong::from_ref(*self)
    }

    #[inline(always)]
    fn to_weak_value(&self) -> Weak<T> {
        Weak::from(*self)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Source<M>, M> Source<BorrowedHandle<M>> for &S {
    type Value = S::Value;

    #[inline(always)]
    fn to_value(&self) -> S::Value {
        S::to_value(self)
    }

    #[inline(always)]
    fn to_weak_value(&self) -> Weak<ObjectOf<S, M>> {
        S::to_weak_value(self)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Source<M, Value = Strong<T>>, T: ?Sized + Object, M> Source<Owned<M>> for Option<S> {
    type Value = Option<Strong<T>>;

    #[inline(always)]
    fn to_value(&self) -> Self::Value {
        self.as_ref().map(S::to_value)
    }

    #[inline(always)]
    fn into_value(self) -> Self::Value {
        self.map(S::into_value)
    }

    #[inline(always)]
    fn to_weak_value(&self) -> Weak<T> {
        self.as_ref().map(S::to_weak_value).unwrap_or_default()
    }
}

/// `#[__strong] let`.
#[inline(always)]
pub fn retain<S: Source<M>, M>(source: S) -> S::Value {
    source.into_value()
}

/// `#[__weak] let`.
#[inline(always)]
#[expect(clippy::needless_pass_by_value, reason = "a temporary ends here, as under ARC")]
pub fn init_weak<S: Source<M>, M>(source: S) -> Weak<ObjectOf<S, M>> {
    source.to_weak_value()
}

/// `#[__unsafe_unretained] let`.
#[inline]
pub fn init_unretained<S: Source<M>, M>(source: S) -> Unretained<ObjectOf<S, M>> {
    Unretained::new(source.into_value().object())
}

/// A handle, or an `Option` of one, that an `#[__autoreleasing] let` can borrow.
pub trait Lendable: Reference {
    /// `&T`, or an `Option` of it.
    type Lent<'a>;

    /// Borrows from the handle.
    fn lend(&self) -> Self::Lent<'_>;
    /// Gives the reference to the pool, and borrows from that.
    fn lend_from(self, pool: &Pool) -> Self::Lent<'_>;
}

impl<T: ?Sized + Object> Lendable for Strong<T> {
    type Lent<'a> = &'a T;

    #[inline(always)]
    fn lend(&self) -> &T {
        self
    }

    #[inline(always)]
    fn lend_from(self, pool: &Pool) -> &T {
        let object = Self::as_ptr(&self);
        // SAFETY: the pool takes the handle's reference, and keeps it while the guard is borrowed
        // (I8).
        unsafe {
            pool.lend(Self::into_raw(self));
            &*object
        }
    }
}

impl<T: ?Sized + Object> Lendable for Option<Strong<T>> {
    type Lent<'a> = Option<&'a T>;

    #[inline(always)]
    fn lend(&self) -> Option<&T> {
        self.as_deref()
    }

    #[inline(always)]
    fn lend_from(self, pool: &Pool) -> Option<&T> {
        self.map(|object| object.lend_from(pool))
    }
}

/// `#[__autoreleasing] let` in a pool's own block.
#[inline(always)]
pub fn autorelease<S: Source<M, Value: Lendable>, M>(
    pool: &Pool,
    source: S,
) -> <S::Value as Lendable>::Lent<'_> {
    source.into_value().lend_from(pool)
}

/// `#[__autoreleasing] let` with no pool in sight: the current pool gets a reference, and the
/// variable borrows from `owner`, since nothing says how long that pool lasts.
#[inline(always)]
#[track_caller]
pub fn retain_autorelease<V: Lendable>(owner: &V) -> V::Lent<'_> {
    if let Some(object) = owner.object() {
        Strong::autorelease_at(Strong::from_ref(object), Some(Location::caller()));
    }
    owner.lend()
}

/// The left-hand side of `self.field = value`.
#[diagnostic::on_unimplemented(
    message = "cannot assign to this field through `&self`",
    label = "only a field with an ownership qualifier can be assigned",
    note = "keep plain data in a `Cell` or a `RefCell`, and call `set` or `replace`"
)]
pub trait Assign<V, How> {
    /// Stores. It does not call the setter, which may be written with this very line.
    #[track_caller]
    fn store(&self, value: V);
}

impl<Q: Qualifier, M: Threading, V: Storable<Q::Value, How>, How> Assign<V, How> for Field<Q, M> {
    #[inline(always)]
    fn store(&self, value: V) {
        Self::store(self, value);
    }
}
