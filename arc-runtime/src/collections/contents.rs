//! What an `Array` or a `Dictionary` holds: a container under a lock, shared with its snapshots
//! until it next changes.
//!
//! Nothing is released under the lock, and a container is copied outside it (I9).

use std::mem;
use std::sync::Arc;

use crate::handles::object::{Object, untyped};
use crate::object::count::state_lock::{StateGuard, StateLock};
use crate::object::events;
use crate::object::header::Counting;
use crate::platform::sync::constructor;

enum Held<C> {
    Alone(C),
    Shared(Arc<C>),
}

/// A container of `Strong<Self::Member>`, whose `Clone` does no more than retain.
///
/// # Safety
/// It is `Send` only if `Strong<Self::Member>` is.
pub(super) unsafe trait Container: Clone {
    type Member: ?Sized + Object;
    const EMPTY: Self;
}

pub(super) struct Contents<C>(StateLock<Held<C>>);

/// The right to change the container. Drop it before anything that was taken out.
pub(super) struct Editing<'a, C> {
    guard: StateGuard<'a, Held<C>>,
    /// What the container was copied from. It goes after the guard, as it may be the last owner.
    _outdated: Option<Arc<C>>,
}

impl<C> Editing<'_, C> {
    #[inline(always)]
    pub(super) fn container(&mut self) -> &mut C {
        match &mut *self.guard {
            Held::Alone(container) => container,
            Held::Shared(_) => unreachable!("a shared container is being changed"),
        }
    }
}

impl<C: Container> Contents<C> {
    constructor! {
        #[inline(always)]
        pub(super) fn new() -> Self {
            Self(StateLock::unclaimed(Held::Alone(C::EMPTY)))
        }
    }

    /// Called with an object that is about to go in. A confined one shows that no lock is needed.
    #[inline(always)]
    pub(super) fn prepare_for(&self, member: &C::Member) {
        if let Some(member) = untyped(member).counted()
            && let Counting::Confined = member.counting()
        {
            // SAFETY: a type that a confined object has is not `Send` (I3), so neither is the
            // container, and its cell can neither move to another thread nor be shared.
            unsafe { self.0.confine() }
        }
    }

    /// Offers a value to `quick`, which runs no user code, if the container can be changed as it is.
    /// A value that it does not take comes back.
    #[inline(always)]
    pub(super) fn offer<V>(
        &self,
        value: V,
        quick: impl FnOnce(&mut C, V) -> Option<V>,
    ) -> Option<V> {
        let mut guard = self.0.lock();
        let refused = match &mut *guard {
            Held::Alone(container) => quick(container, value),
            Held::Shared(_) => Some(value),
        };
        guard.unlock();
        refused
    }

    /// `read` may retain, and runs no user code.
    #[inline(always)]
    pub(super) fn read<R>(&self, read: impl FnOnce(&C) -> R) -> R {
        if self.0.is_unclaimed() {
            return read(&C::EMPTY);
        }
        let _held_back = events::hold_back();
        let guard = self.0.lock();
        match &*guard {
            Held::Alone(container) => read(container),
            Held::Shared(container) => read(container),
        }
    }

    /// `None` stands for an empty container.
    #[inline]
    pub(super) fn snapshot(&self) -> Option<Arc<C>> {
        if self.0.is_unclaimed() {
            return None;
        }
        let mut guard = self.0.lock();
        let shared = match &mut *guard {
            Held::Shared(shared) => return Some(Arc::clone(shared)),
            Held::Alone(container) => Arc::new(mem::replace(container, C::EMPTY)),
        };
        *guard = Held::Shared(Arc::clone(&shared));
        Some(shared)
    }

    #[inline(always)]
    pub(super) fn edit(&self) -> Editing<'_, C> {
        let guard = self.0.lock();
        match *guard {
            Held::Alone(_) => Editing { guard, _outdated: None },
            Held::Shared(_) => self.unshare(guard),
        }
    }

    /// It goes round again only if another thread has made a change.
    #[cold]
    fn unshare<'a>(&'a self, mut guard: StateGuard<'a, Held<C>>) -> Editing<'a, C> {
        loop {
            let shared = match &mut *guard {
                Held::Alone(_) => return Editing { guard, _outdated: None },
                Held::Shared(shared) => shared,
            };
            if let Some(container) = Arc::get_mut(shared) {
                *guard = Held::Alone(mem::replace(container, C::EMPTY));
                continue;
            }
            let original = Arc::clone(shared);
            drop(guard);
            let copy = C::clone(&original);
            guard = self.0.lock();
            if matches!(&*guard, Held::Shared(now) if Arc::ptr_eq(now, &original)) {
                *guard = Held::Alone(copy);
                return Editing { guard, _outdated: Some(original) };
            }
            drop(guard);
            drop((copy, original));
            guard = self.0.lock();
        }
    }

    pub(super) fn clear(&self) {
        if !self.0.is_unclaimed() {
            let old = mem::replace(&mut *self.0.lock(), Held::Alone(C::EMPTY));
            drop(old);
        }
    }

    /// A second collection with the same contents, which costs nothing until either changes.
    pub(super) fn share(&self) -> Self {
        let copy = Self::new();
        if let Some(shared) = self.snapshot() {
            *copy.0.lock() = Held::Shared(shared);
        }
        copy
    }
}
