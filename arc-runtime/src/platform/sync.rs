//! The primitives that the counting protocol is written in. The model checker swaps this module.

use std::cell::UnsafeCell;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::flat::{self, PointerWords};
pub(crate) use super::word::{Word, light_fence};

/// Picks the shipped value of a limit; the model checker takes the tiny one.
pub(crate) const fn limit(shipped: usize, _modelled: usize) -> usize {
    shipped
}

/// Declares a process-wide value.
macro_rules! global {
    ($(#[$attribute:meta])* $visibility:vis static $name:ident: $type:ty = $value:expr;) => {
        $(#[$attribute])*
        $visibility static $name: $type = $value;
    };
}

/// Declares a per-thread value with no destructor, so it stays usable while the thread exits. It
/// may go back to its first value then; what must last is a `thread::ThreadState`.
macro_rules! per_thread {
    ($(#[$attribute:meta])* static $name:ident: $type:ty = $value:expr;) => {
        const _: () = assert!(!std::mem::needs_drop::<$type>());
        thread_local! {
            $(#[$attribute])*
            static $name: $type = const { $value };
        }
    };
}

/// Reads a per-thread `Cell`, in the fewest calls that a debug build can.
macro_rules! read_per_thread {
    ($name:ident, $while_it_is_freed:expr) => {
        match $name.try_with(
            #[inline(always)]
            |cell| cell.get(),
        ) {
            Ok(value) => value,
            Err(_) => $while_it_is_freed,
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
    ($(#[$attribute:meta])* $visibility:vis fn $($rest:tt)*) => {
        $(#[$attribute])*
        $visibility const fn $($rest)*
    };
}

pub(crate) use {constructor, global, per_thread, read_per_thread, repeat};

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

/// Room for a `P` of one or two words, which are each read and written atomically.
#[repr(transparent)]
pub(crate) struct PointerCell<P>(UnsafeCell<MaybeUninit<P>>);

impl<P> PointerCell<P> {
    const IS_WIDE: bool = {
        assert!(align_of::<P>() == align_of::<usize>());
        assert!(
            size_of::<P>() == size_of::<usize>() || size_of::<P>() == size_of::<PointerWords>()
        );
        size_of::<P>() > size_of::<usize>()
    };

    #[inline(always)]
    pub(crate) fn new(words: PointerWords) -> Self {
        // Loads give these back by their exposed provenance.
        let _ = (words.0 as usize, words.1 as usize);
        // SAFETY: `P` is no larger than the words, and `MaybeUninit` takes any bytes (I1).
        ManuallyDrop::into_inner(unsafe { words.into_pointer() })
    }

    #[inline(always)]
    fn word<const INDEX: usize>(&self) -> &Word {
        let word = &raw const *self as *const Word;
        // SAFETY: the word is inside the cell, `new` initialised it, and every use is atomic (I1).
        unsafe {
            flat::borrow(if INDEX != 0 && Self::IS_WIDE { word.wrapping_add(1) } else { word })
        }
    }

    /// Two words may be of different stores, unless the caller keeps stores out.
    #[inline(always)]
    pub(crate) fn load(&self) -> PointerWords {
        let first = self.word::<0>().load(Ordering::Acquire) as *mut ();
        if Self::IS_WIDE {
            PointerWords(first, self.word::<1>().load(Ordering::Acquire) as *mut ())
        } else {
            PointerWords(first, first)
        }
    }

    #[inline(always)]
    pub(crate) fn store(&self, PointerWords(first, second): PointerWords) {
        self.word::<0>().store(first as usize, Ordering::Release);
        if Self::IS_WIDE {
            self.word::<1>().store(second as usize, Ordering::Release);
        }
    }
}

/// Asks for the word's cache line as a writer, so that a read and then an update miss only once.
#[inline(always)]
#[allow(unused_variables, reason = "not every processor takes the hint")]
pub(crate) fn prefetch_for_update(word: &Word) {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    // SAFETY: a prefetch changes nothing that a program can see, and cannot fault (I13).
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("prefetchw [{}]", in(reg) word, options(nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("prfm pstl1keep, [{}]", in(reg) word, options(nostack, preserves_flags));
    }
}

#[inline]
pub(crate) fn now() -> Instant {
    Instant::now()
}

/// Waits for another thread to finish a few instructions, and sleeps if it has been descheduled.
pub(crate) struct Backoff {
    turns: u32,
    slept: Duration,
}

impl Backoff {
    const SHORTEST_SLEEP: Duration = Duration::from_micros(50);
    const LONGEST_SLEEP: Duration = Duration::from_millis(5);

    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { turns: 0, slept: Duration::ZERO }
    }

    #[cold]
    pub(crate) fn wait(&mut self) {
        self.turns = self.turns.saturating_add(1);
        match self.turns {
            ..8 => (0..1 << self.turns).for_each(|_| std::hint::spin_loop()),
            8..32 => std::thread::yield_now(),
            // Yielding never lets a thread of lower priority run.
            _ => {
                let nap = (self.slept / 4).clamp(Self::SHORTEST_SLEEP, Self::LONGEST_SLEEP);
                std::thread::sleep(nap);
                self.slept += nap;
            }
        }
    }

    pub(crate) fn has_waited(&self, time: Duration) -> bool {
        self.slept >= time
    }
}
