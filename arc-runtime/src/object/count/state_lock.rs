//! The cell of a collection, or of an atomic class's `#[var]`: any value, behind a lock of its own.
//!
//! The lock is free of atomics while its domain is biased, and always if the cell is confined. It
//! is held for a few steps, and never over user code (I9).

use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::mem;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::bias::domain::Domain;
use super::bias::policy;
use super::bias::record::{OwnRecord, Section};
use super::scalar;
use crate::object::descriptor::Descriptor;
use crate::platform::sync::Backoff;

const LOCKED: u32 = 1 << Domain::BITS;
/// No second thread can reach the cell.
const CONFINED: u32 = LOCKED << 1;
/// The cell has never been locked, and has no domain yet.
const UNCLAIMED: u32 = LOCKED << 2;

/// How many times a cell's value has been replaced, with wrapping.
pub(crate) type Version = u32;

/// A value that threads take turns at.
pub struct StateLock<T> {
    /// The flags above, and the domain.
    state: AtomicU32,
    version: AtomicU32,
    value: UnsafeCell<T>,
}

// SAFETY: the lock or the owner's section lends the value to one thread at a time (I4, I9).
unsafe impl<T: Send> Sync for StateLock<T> {}

#[inline(always)]
#[expect(clippy::cast_possible_truncation, reason = "a domain has fewer bits")]
fn stamp(domain: Domain) -> u32 {
    domain.bits() as u32
}

/// Gives a section if the state is unlocked, and in a domain of this thread.
#[inline(always)]
fn enter(state: u32) -> Option<Section> {
    match OwnRecord::current() {
        Some(record) if state < LOCKED => record.enter(Domain::of(state as usize)),
        _ => None,
    }
}

impl<T> StateLock<T> {
    #[inline(always)]
    pub(crate) fn new(value: T, domain: Domain) -> Self {
        Self::in_state(value, stamp(domain))
    }

    /// A cell that will belong to the thread that first locks it.
    #[inline(always)]
    pub(crate) const fn unclaimed(value: T) -> Self {
        Self::in_state(value, UNCLAIMED)
    }

    #[inline(always)]
    const fn in_state(value: T, state: u32) -> Self {
        Self {
            state: AtomicU32::new(state),
            version: AtomicU32::new(0),
            value: UnsafeCell::new(value),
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
    fn lock_atomically(&self) -> u32 {
        let mut backoff = Backoff::new();
        loop {
            let state = self.state.load(Acquire);
            let unlocked = if state == UNCLAIMED {
                stamp(Self::domain_for_this_type())
            } else if state & LOCKED == 0 {
                Domain::of(state as usize).share();
                state
            } else {
                backoff.wait();
                continue;
            };
            if self.state.compare_exchange(state, unlocked | LOCKED, Acquire, Relaxed).is_ok() {
                return unlocked;
            }
        }
    }

    /// Cells of one type share their fate, as the objects of one class do.
    fn domain_for_this_type() -> Domain {
        let name = std::any::type_name::<T>().as_ptr().addr();
        policy::domain_for_new_object(name.wrapping_mul(align_of::<Descriptor>()))
    }

    /// For the holder of the lock or of the owner's section, once the value has changed.
    #[inline(always)]
    fn advance_version(&self) {
        self.version.store(self.version.load(Relaxed).wrapping_add(1), Release);
    }
}

impl<T: 'static> StateLock<T> {
    /// Reads the value, and a version that is out of date if the value is.
    #[inline(always)]
    pub(crate) fn copy(&self) -> (T, Version)
    where
        T: Copy,
    {
        if scalar::is_scalar::<T>() {
            let version = self.version.load(Acquire);
            // SAFETY: `lock` refuses a scalar, and `swap_exclusively` stores one atomically (I9).
            return (unsafe { scalar::load(self.value.get()) }, version);
        }
        let Some(section) = enter(self.state.load(Relaxed)) else {
            let guard = self.lock_out_of_line();
            return (*guard, guard.version());
        };
        // SAFETY: the cell is unlocked, and any other thread waits for the section to lock it (I4).
        let copy = (unsafe { *self.value.get() }, self.version.load(Relaxed));
        section.end();
        copy
    }

    /// Swaps the value, unless a version is expected and the cell has another. Says whether it did.
    #[inline(always)]
    pub(crate) fn swap_if(&self, expected: Option<Version>, value: &mut T) -> bool {
        let Some(section) = enter(self.state.load(Relaxed)) else {
            let _guard = self.lock_out_of_line();
            // SAFETY: the guard holds the lock, and has lent nothing (I9).
            return unsafe { self.swap_exclusively(expected, value) };
        };
        // SAFETY: the cell is unlocked, and any other thread waits for the section to lock it (I4).
        let is_swapped = unsafe { self.swap_exclusively(expected, value) };
        section.end();
        is_swapped
    }

    #[inline(always)]
    fn lock_out_of_line(&self) -> StateGuard<'_, T> {
        StateGuard { cell: self, unlocked: self.lock_atomically(), lends: PhantomData }
    }

    /// # Safety
    /// The caller holds the lock or the owner's section, and nothing borrows the value.
    #[inline(always)]
    unsafe fn swap_exclusively(&self, expected: Option<Version>, value: &mut T) -> bool {
        if matches!(expected, Some(expected) if expected != self.version.load(Relaxed)) {
            return false;
        }
        let stored = self.value.get();
        // SAFETY: the caller keeps out all but the atomic loads of a scalar (I9).
        unsafe {
            if scalar::is_scalar::<T>() {
                scalar::store(stored, &mem::replace(value, stored.read()));
            } else {
                std::ptr::swap(stored, value);
            }
        }
        self.advance_version();
        true
    }
}

pub(crate) struct StateGuard<'a, T> {
    cell: &'a StateLock<T>,
    unlocked: u32,
    /// Keeps the guard on its thread.
    lends: PhantomData<*mut T>,
}

impl<T> StateGuard<'_, T> {
    #[inline(always)]
    pub(crate) fn version(&self) -> Version {
        self.cell.version.load(Relaxed)
    }

    /// Moves the version on, after a change in place.
    pub(crate) fn count_as_replaced(&mut self) {
        self.cell.advance_version();
    }
}

impl<T> Deref for StateGuard<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the guard holds the lock (I9).
        unsafe { &*self.cell.value.get() }
    }
}

impl<T> DerefMut for StateGuard<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the guard holds the lock, and is borrowed mutably (I9).
        unsafe { &mut *self.cell.value.get() }
    }
}

impl<T> Drop for StateGuard<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.cell.state.store(self.unlocked, Release);
    }
}
