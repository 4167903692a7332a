//! What `synchronized!` holds for the length of its block.

use std::marker::PhantomData;

use crate::handles::id::AsObject;
use crate::handles::object::{Object, untyped};
use crate::object::header::Counting;
use crate::object::side_table::locks::{self, Holder, ObjectLock};

/// The lock of an object that is borrowed for `'a`. It stays on its thread.
pub struct Synchronized<'a>(Option<(ObjectLock, Holder)>, PhantomData<&'a *const ()>);

/// An object, a handle, or a borrow of either. `M` is inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an object, so it has no lock",
    label = "give an object or a `Strong` handle, such as `self`"
)]
pub trait HasLock<M> {
    /// The object's type.
    type Object: ?Sized + Object;

    /// Borrows the object.
    fn object(&self) -> &Self::Object;
}

#[diagnostic::do_not_recommend]
impl<T: AsObject + ?Sized> HasLock<()> for T {
    type Object = T::Object;

    #[inline(always)]
    fn object(&self) -> &T::Object {
        self.as_object()
    }
}

#[diagnostic::do_not_recommend]
impl<T: HasLock<M> + ?Sized, M> HasLock<(M,)> for &T {
    type Object = T::Object;

    #[inline(always)]
    fn object(&self) -> &T::Object {
        T::object(self)
    }
}

/// Waits for the lock. A confined object needs none, since no other thread can ask for it.
#[inline(always)]
pub fn synchronize<M>(object: &(impl HasLock<M> + ?Sized)) -> Synchronized<'_> {
    let object = untyped(object.object());
    if let Some(counted) = object.counted()
        && let Counting::Confined = counted.counting()
    {
        return Synchronized(None, PhantomData);
    }
    let (lock, holder) = (ObjectLock::of(object.address()), locks::this_thread());
    lock.enter(holder);
    Synchronized(Some((lock, holder)), PhantomData)
}

impl Drop for Synchronized<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some((lock, holder)) = self.0 {
            lock.exit(holder);
        }
    }
}
