//! The primitives that the counting protocol is written in. The model checker swaps this module.

use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicUsize, Ordering, compiler_fence};
use std::time::Duration;

/// Picks the shipped value of a limit; the model checker takes the tiny one.
pub(crate) const fn limit(shipped: usize, _modelled: usize) -> usize {
    shipped
}

/// Declares a process-wide value.
macro_rules! global {
    ($(#[$attribute:meta])* static $name:ident: $type:ty = $value:expr;) => {
        $(#[$attribute])*
        static $name: $type = $value;
    };
}

/// Declares a per-thread value with no destructor, so it stays usable while the thread exits.
macro_rules! per_thread {
    ($(#[$attribute:meta])* static $name:ident: $type:ty = $value:expr;) => {
        const _: () = assert!(!std::mem::needs_drop::<$type>());
        thread_local! {
            $(#[$attribute])*
            static $name: $type = const { $value };
        }
    };
}

/// An array of values that are not `Copy`.
macro_rules! repeat {
    ($value:expr; $length:expr) => {
        [const { $value }; $length]
    };
}

/// Declares a `const fn` that makes a [`Word`], which the model checker can do only as it runs.
macro_rules! constructor {
    ($visibility:vis fn $($rest:tt)*) => {
        $visibility const fn $($rest)*
    };
}

pub(crate) use {constructor, global, per_thread, repeat};

/// A machine word that is atomic between threads and plain within one.
#[repr(transparent)]
pub(crate) struct Word(AtomicUsize);

impl Word {
    #[inline(always)]
    pub(crate) const fn new(value: usize) -> Self {
        Self(AtomicUsize::new(value))
    }

    #[inline(always)]
    pub(crate) fn load(&self, order: Ordering) -> usize {
        self.0.load(order)
    }

    #[inline(always)]
    pub(crate) fn store(&self, value: usize, order: Ordering) {
        self.0.store(value, order);
    }

    #[inline(always)]
    pub(crate) fn swap(&self, value: usize, order: Ordering) -> usize {
        self.0.swap(value, order)
    }

    #[inline(always)]
    pub(crate) fn fetch_add(&self, delta: usize, order: Ordering) -> usize {
        self.0.fetch_add(delta, order)
    }

    /// Applies `change` atomically, with acquire and release ordering, and returns the old value.
    #[inline(always)]
    pub(crate) fn update(&self, change: impl Fn(usize) -> Option<usize>) -> Result<usize, usize> {
        self.0.fetch_update(Ordering::AcqRel, Ordering::Acquire, change)
    }

    /// A load that the optimiser may merge or remove.
    ///
    /// # Safety
    /// No other thread writes the word meanwhile.
    #[inline(always)]
    pub(crate) unsafe fn get_plain(&self) -> usize {
        // SAFETY: the caller rules out a race (I3).
        unsafe { *self.0.as_ptr() }
    }

    /// A store that the optimiser may merge or remove.
    ///
    /// # Safety
    /// No other thread reads or writes the word meanwhile.
    #[inline(always)]
    pub(crate) unsafe fn set_plain(&self, value: usize) {
        // SAFETY: the caller rules out a race (I3).
        unsafe { *self.0.as_ptr() = value }
    }
}

/// A value that a lock or a section guards. The model checker reports unordered uses of it.
#[repr(transparent)]
pub(crate) struct Guarded<T>(UnsafeCell<T>);

impl<T> Guarded<T> {
    #[inline(always)]
    pub(crate) const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline(always)]
    pub(crate) fn for_reading(&self) -> *const T {
        self.0.get()
    }

    #[inline(always)]
    pub(crate) fn for_writing(&self) -> *mut T {
        self.0.get()
    }
}

/// The cheap half of the asymmetric fence; `os::barrier` is the other.
#[inline(always)]
pub(crate) fn light_fence() {
    compiler_fence(Ordering::SeqCst);
}

/// Waits for another thread to finish a few instructions.
#[derive(Default)]
pub(crate) struct Backoff(u32);

impl Backoff {
    #[cold]
    pub(crate) fn wait(&mut self) {
        self.0 = self.0.saturating_add(1);
        match self.0 {
            ..8 => (0..1 << self.0).for_each(|_| std::hint::spin_loop()),
            8..64 => std::thread::yield_now(),
            // Yielding never lets a thread of lower priority run.
            _ => std::thread::sleep(Duration::from_micros(50)),
        }
    }
}
