//! Qualified `let`s.

use std::marker::PhantomData;
use std::panic::Location;

use crate::handles::object::{Object, untyped};
use crate::handles::storable::{Exact, OwningHandle, Storable};
use crate::handles::strong::Strong;
use crate::handles::unretained::Unretained;
use crate::handles::weak::Weak;
use crate::pool::current;
use crate::pool::guard::Pool;

/// The right-hand side of a qualified `let` or a capture: whatever is [`Storable`], with no upcast,
/// or a weak handle. A place is passed by reference, so it stays usable. `M` is inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a reference to an object",
    label = "an ownership qualifier applies only to objects",
    note = "give it a `Strong<T>`, a `&T`, a `Weak<T>`, or an `Option` of one; or remove the \
            qualifier"
)]
pub trait Initialiser<M> {
    /// `Strong<T>`, or an `Option` of it if the source may be nil.
    type Value: OwningHandle;

    /// Retains, unless the source has a reference to give.
    fn into_strong(self) -> Self::Value;
    /// Makes a weak handle.
    fn into_weak(self) -> Weak<ObjectOf<Self, M>>;
}

type ObjectOf<S, M> = <<S as Initialiser<M>>::Value as OwningHandle>::Object;

#[diagnostic::do_not_recommend]
impl<S, T: ?Sized + Object, M: Exact> Initialiser<(M, PhantomData<T>)> for S
where
    S: Storable<M::Value<T>, M>,
{
    type Value = M::Value<T>;

    #[inline(always)]
    fn into_strong(self) -> Self::Value {
        self.into_value()
    }

    #[inline(always)]
    fn into_weak(self) -> Weak<T> {
        match self.stored_object() {
            Some(object) => Weak::from(object),
            None => Weak::new(),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<W: AsWeak> Initialiser<()> for W {
    type Value = Option<Strong<W::Object>>;

    #[inline(always)]
    fn into_strong(self) -> Self::Value {
        self.as_weak().load()
    }

    #[inline(always)]
    fn into_weak(self) -> Weak<W::Object> {
        self.as_weak().clone()
    }
}

/// A weak handle, or a borrow of one. It cannot lend its object, so it is not [`Storable`].
pub trait AsWeak {
    /// The object's type.
    type Object: ?Sized + Object;

    /// Borrows the handle.
    fn as_weak(&self) -> &Weak<Self::Object>;
}

impl<T: ?Sized + Object> AsWeak for Weak<T> {
    type Object = T;

    #[inline(always)]
    fn as_weak(&self) -> &Self {
        self
    }
}

impl<W: AsWeak> AsWeak for &W {
    type Object = W::Object;

    #[inline(always)]
    fn as_weak(&self) -> &Weak<W::Object> {
        W::as_weak(self)
    }
}

/// `#[__strong] let`.
#[inline(always)]
pub fn retain<S: Initialiser<M>, M>(source: S) -> S::Value {
    source.into_strong()
}

/// `#[__weak] let`.
#[inline(always)]
pub fn init_weak<S: Initialiser<M>, M>(source: S) -> Weak<ObjectOf<S, M>> {
    source.into_weak()
}

/// `#[__unsafe_unretained] let`.
#[inline]
pub fn init_unretained<S: Initialiser<M>, M>(source: S) -> Unretained<ObjectOf<S, M>> {
    Unretained::new(source.into_strong().object())
}

/// A handle, or an `Option` of one, that an `#[__autoreleasing] let` can borrow.
pub trait Lendable: OwningHandle {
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
        pool.lend(Self::into_untyped(self));
        // SAFETY: the pool has the handle's reference, and keeps it while the guard is borrowed
        // (I8).
        unsafe { &*object }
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
pub fn autorelease<S: Initialiser<M, Value: Lendable>, M>(
    pool: &Pool,
    source: S,
) -> <S::Value as Lendable>::Lent<'_> {
    source.into_strong().lend_from(pool)
}

/// `#[__autoreleasing] let` with no pool in sight: the current pool gets a reference, and the
/// variable borrows from `owner`, since nothing says how long that pool lasts.
#[inline(always)]
#[track_caller]
pub fn retain_autorelease<V: Lendable>(owner: &V) -> V::Lent<'_> {
    if let Some(object) = owner.object() {
        current::autorelease(untyped(object).retain(), Some(Location::caller()));
    }
    owner.lend()
}
