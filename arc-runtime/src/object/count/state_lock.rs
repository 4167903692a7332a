//! The cell of a collection, or of an atomic class's `#[var]`: any value, behind a lock of its own.
//!
//! The lock is free of atomics while its domain is biased, and always if the cell is confined. It
//! is held for a few steps, and never over user code (I9).

use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop};
use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::bias::domain::Domain;
use super::bias::policy;
use super::bias::record::{OwnRecord, Section};
use super::scalar;
use crate::object::descriptor::Descriptor;
use crate::platform::flat;
use crate::platform::sync::{Backoff, Guarded, Word, constructor};

const LOCKED: usize = 1 << Domain::BITS;
/// No second thread can reach the cell.
const CONFINED: usize = LOCKED << 1;
/// The cell has never been locked, and has no domain yet.
const UNCLAIMED: usize = LOCKED << 2;
/// The bits from here up count the replacements of the value, with wrapping.
const ONE_REPLACEMENT: usize = LOCKED << 3;

/// A cell's state while it is unlocked. It changes when the value is replaced.
#[derive(Clone, Copy)]
pub(crate) struct Version(usize);

impl Version {
    #[inline(always)]
    pub(crate) fn after(self, replacements: usize) -> Self {
        Self(self.0.wrapping_add(replacements.wrapping_mul(ONE_REPLACEMENT)))
    }
}

/// A value that threads take turns at.
pub struct StateLock<T> {
    /// The domain, the flags above, and the count of replacements.
    state: Word,
    value: Guarded<T>,
}

// SAFETY: the lock or the owner's section lends the value to one thread at a time (I4, I9).
unsafe impl<T: Send> Sync for StateLock<T> {}

/// Gives a section if the state is unlocked, and in a domain of this thread. The state then stays
/// as it is, since only the owner of a domain changes its cells. A cell that is confined or
/// unclaimed has no domain.
#[inline(always)]
fn enter(state: usize) -> Option<Section> {
    match OwnRecord::current() {
        Some(record) if state & LOCKED == 0 => record.enter(Domain::of(state)),
        _ => None,
    }
}

impl<T> StateLock<T> {
    #[inline(always)]
    pub(crate) fn new(value: T, domain: Domain) -> Self {
        Self { state: Word::new(domain.bits()), value: Guarded::new(value) }
    }

    constructor! {
        /// A cell that will belong to the thread that first locks it.
        #[inline(always)]
        pub(crate) fn unclaimed(value: T) -> Self {
            Self { state: Word::new(UNCLAIMED), value: Guarded::new(value) }
        }
    }

    /// If so, it still has the value that it was made with.
    #[inline(always)]
    pub(crate) fn is_unclaimed(&self) -> bool {
        self.state.load(Relaxed) == UNCLAIMED
    }

    /// Spares an unclaimed cell all synchronisation.
    ///
    /// # Safety
    /// No other thread can ever reach the cell.
    #[inline(always)]
    pub(crate) unsafe fn confine(&self) {
        if self.is_unclaimed() {
            self.state.store(CONFINED, Relaxed);
        }
    }

    /// Never returns if this thread holds the lock already.
    #[inline(always)]
    pub(crate) fn lock(&self) -> StateGuard<'_, T> {
        const { assert!(mem::needs_drop::<T>(), "a scalar's readers take no lock") };
        let mut unlocked = self.state.load(Relaxed);
        if unlocked == CONFINED {
            self.state.store(CONFINED | LOCKED, Relaxed);
        } else if let Some(section) = enter(unlocked) {
            self.state.store(unlocked | LOCKED, Relaxed);
            section.end();
        } else {
            unlocked = self.lock_atomically();
        }
        StateGuard { cell: self, unlocked, lends: PhantomData }
    }

    /// Gives the state that unlocks it again.
    #[inline(never)]
    fn lock_atomically(&self) -> usize {
        let mut backoff = Backoff::new();
        loop {
            let state = self.state.load(Acquire);
            let unlocked = if state == UNCLAIMED {
                Self::domain_for_this_type().bits()
            } else if state & LOCKED == 0 {
                Domain::of(state).share();
                state
            } else {
                backoff.wait();
                continue;
            };
            if self.state.try_change(state, unlocked | LOCKED) {
                return unlocked;
            }
        }
    }

    /// Cells of one type share their fate, as the objects of one class do.
    fn domain_for_this_type() -> Domain {
        let name = std::any::type_name::<T>().as_ptr().addr();
        policy::domain_for_new_object(name.wrapping_mul(align_of::<Descriptor>()))
    }
}

impl<T: 'static> StateLock<T> {
    /// Reads the value, and a version that is out of date if the value is.
    #[inline(always)]
    pub(crate) fn copy(&self) -> (T, Version)
    where
        T: Copy,
    {
        let state = self.state.load(Acquire);
        if scalar::is_scalar::<T>() {
            // SAFETY: `lock` refuses a scalar, and `swap_exclusively` stores one atomically (I9).
            let value = unsafe { scalar::load(self.value.for_reading().cast_mut()) };
            return (value, Version(state & !LOCKED));
        }
        let Some(section) = enter(state) else {
            let guard = self.lock_out_of_line();
            return (*guard, guard.version());
        };
        // SAFETY: the cell is unlocked, and any other thread waits for the section to lock it (I4).
        let value = unsafe { *self.value.for_reading() };
        section.end();
        (value, Version(state))
    }

    /// Swaps the value and gives the old one, unless a version is expected and the cell has another.
    /// Then it gives the new one back.
    #[inline(always)]
    pub(crate) fn swap_if(&self, expected: Option<Version>, value: T) -> Result<T, T> {
        let state = self.state.load(Relaxed);
        if !matches!(expected, Some(Version(expected)) if expected != state)
            && let Some(section) = enter(state)
        {
            // SAFETY: the cell is unlocked, and any other thread waits for the section to lock it
            // (I4).
            let old = unsafe { self.swap_exclusively(value) };
            section.store(&self.state, Version(state).after(1).0);
            section.end();
            return Ok(old);
        }
        self.swap_under_lock(expected, value)
    }

    #[cold]
    #[inline(never)]
    fn swap_under_lock(&self, expected: Option<Version>, value: T) -> Result<T, T> {
        let mut guard = self.lock_out_of_line();
        if matches!(expected, Some(Version(expected)) if expected != guard.unlocked) {
            return Err(value);
        }
        guard.count_as_replaced();
        // SAFETY: the guard holds the lock, and has lent nothing (I9).
        Ok(unsafe { self.swap_exclusively(value) })
    }

    #[inline(always)]
    fn lock_out_of_line(&self) -> StateGuard<'_, T> {
        StateGuard { cell: self, unlocked: self.lock_atomically(), lends: PhantomData }
    }

    /// # Safety
    /// The caller holds the lock or the owner's section, and nothing borrows the value.
    #[inline(always)]
    unsafe fn swap_exclusively(&self, value: T) -> T {
        let stored = self.value.for_writing();
        // SAFETY: the caller keeps out all but the atomic loads of a scalar (I9).
        unsafe {
            let old = stored.read();
            if scalar::is_scalar::<T>() {
                scalar::store(stored, &value);
            } else {
                stored.write(value);
            }
            old
        }
    }
}

pub(crate) struct StateGuard<'a, T> {
    cell: &'a StateLock<T>,
    unlocked: usize,
    /// Keeps the guard on its thread.
    lends: PhantomData<*mut T>,
}

impl<T> StateGuard<'_, T> {
    #[inline(always)]
    pub(crate) fn version(&self) -> Version {
        Version(self.unlocked)
    }

    /// The same as a drop, which a debug build would make calls of.
    #[inline(always)]
    pub(crate) fn unlock(self) {
        self.cell.state.store(self.unlocked, Release);
        let _unlocked = ManuallyDrop::new(self);
    }

    /// Moves the version on, after a change in place.
    #[inline(always)]
    pub(crate) fn count_as_replaced(&mut self) {
        self.unlocked = self.version().after(1).0;
    }
}

impl<T> Deref for StateGuard<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the guard holds the lock (I9).
        unsafe { flat::borrow(self.cell.value.for_reading()) }
    }
}

impl<T> DerefMut for StateGuard<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the guard holds the lock, and is borrowed mutably (I9).
        unsafe { flat::borrow_mut(self.cell.value.for_writing()) }
    }
}

impl<T> Drop for StateGuard<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.cell.state.store(self.unlocked, Release);
    }
}
