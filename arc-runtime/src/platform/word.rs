//! The machine word that counts and locks are made of.
//!
//! In a debug build each of std's atomic operations is two calls. So there, on x86-64, the
//! instructions that they stand for are written out. On that processor every load acquires, every
//! store releases, and every locked update does both; a block that may touch any memory holds the
//! compiler to the same order.

use std::mem::transmute;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Gives the result of the instruction, which acts on the word at `{0}`, or else of std's form.
macro_rules! instruction_or {
    ($word:ident, ($text:literal $($operands:tt)*) $(=> $result:expr)?, $portable:expr) => {{
        cfg_select! {
            all(arc_x86_64_atomics, debug_assertions) => {
                // SAFETY: the instruction is the one that std's form compiles to, on a word that is
                // borrowed and so aligned (I13).
                unsafe { std::arch::asm!($text, in(reg) $word $($operands)*) };
                $($result)?
            }
            _ => $portable,
        }
    }};
}

/// A machine word that is atomic between threads and plain within one.
#[repr(transparent)]
pub(crate) struct Word(AtomicUsize);

#[allow(unused_variables, reason = "an instruction needs no ordering, and std's form no register")]
#[expect(clippy::transmute_ptr_to_ref, reason = "a debug build would check the pointer")]
impl Word {
    #[inline(always)]
    pub(crate) const fn new(value: usize) -> Self {
        // SAFETY: std guarantees that an atomic has its integer's size and bit validity (I1). Its
        // `new` is a call in a debug build.
        unsafe { transmute::<usize, Self>(value) }
    }

    /// A relaxed load.
    #[inline(always)]
    pub(crate) fn peek(&self) -> usize {
        let value: usize;
        instruction_or!(
            self,
            ("mov {1}, [{0}]", lateout(reg) value, options(nostack, preserves_flags, readonly))
                => value,
            self.0.load(Ordering::Relaxed)
        )
    }

    /// A relaxed load of the low 16 bits.
    #[inline(always)]
    pub(crate) fn peek_low_bits(&self) -> usize {
        let value: usize;
        instruction_or!(
            self,
            ("movzx {1:e}, word ptr [{0}]", lateout(reg) value,
                options(nostack, preserves_flags, readonly)) => value,
            self.0.load(Ordering::Relaxed) & 0xffff
        )
    }

    #[inline(always)]
    pub(crate) fn load(&self, order: Ordering) -> usize {
        let value: usize;
        instruction_or!(
            self,
            ("mov {1}, [{0}]", lateout(reg) value, options(nostack, preserves_flags)) => value,
            self.0.load(order)
        )
    }

    /// The ordering is no stronger than release.
    #[inline(always)]
    pub(crate) fn store(&self, value: usize, order: Ordering) {
        instruction_or!(
            self,
            ("mov [{0}], {1}", in(reg) value, options(nostack, preserves_flags)),
            self.0.store(value, order)
        );
    }

    #[inline(always)]
    pub(crate) fn fetch_add(&self, delta: usize, order: Ordering) -> usize {
        let old: usize;
        instruction_or!(
            self,
            ("lock xadd [{0}], {1}", inout(reg) delta => old, options(nostack)) => old,
            self.0.fetch_add(delta, order)
        )
    }

    /// Changes the word if it has this value, and gives the one that it had. It acquires and releases.
    #[inline(always)]
    pub(crate) fn compare_and_swap(&self, from: usize, to: usize) -> usize {
        let old: usize;
        instruction_or!(
            self,
            ("lock cmpxchg [{0}], {1}", in(reg) to, inout("rax") from => old, options(nostack))
                => old,
            match self.0.compare_exchange(from, to, Ordering::AcqRel, Ordering::Acquire) {
                Ok(old) | Err(old) => old,
            }
        )
    }

    /// Changes the word if it has this value, and says whether it did.
    #[inline(always)]
    pub(crate) fn try_change(&self, from: usize, to: usize) -> bool {
        self.compare_and_swap(from, to) == from
    }

    /// Applies `change` atomically, with acquire and release ordering, and returns the old value.
    #[inline(always)]
    pub(crate) fn update(&self, change: impl Fn(usize) -> Option<usize>) -> Result<usize, usize> {
        let mut old = self.load(Ordering::Acquire);
        while let Some(new) = change(old) {
            let found = self.compare_and_swap(old, new);
            if found == old {
                return Ok(old);
            }
            old = found;
        }
        Err(old)
    }

    /// A load that the optimiser may merge or remove.
    ///
    /// # Safety
    /// No other thread writes the word meanwhile.
    #[inline(always)]
    pub(crate) unsafe fn get_plain(&self) -> usize {
        // SAFETY: the word is transparently a cell, and the caller rules out a race (I3).
        *unsafe { transmute::<*const Self, &usize>(self) }
    }

    /// A store that the optimiser may merge or remove.
    ///
    /// # Safety
    /// No other thread reads or writes the word meanwhile.
    #[inline(always)]
    pub(crate) unsafe fn set_plain(&self, value: usize) {
        // SAFETY: the word is transparently a cell, and the caller rules out a race (I3).
        *unsafe { transmute::<*const Self, &mut usize>(self) } = value;
    }

    /// An addition that the optimiser may merge or remove. It gives the new value.
    ///
    /// # Safety
    /// No other thread reads or writes the word meanwhile.
    #[inline(always)]
    pub(crate) unsafe fn add_plain<const DELTA: usize>(&self) -> usize {
        // SAFETY: the word is transparently a cell, and the caller rules out a race (I3).
        let word = unsafe { transmute::<*const Self, &mut usize>(self) };
        *word = word.wrapping_add(DELTA);
        *word
    }
}

/// The cheap half of the asymmetric fence; `os::barrier` is the other.
#[inline(always)]
pub(crate) fn light_fence() {
    // It follows a store, and the compiler moves nothing past one that is written out.
    #[cfg(not(all(arc_x86_64_atomics, debug_assertions)))]
    std::sync::atomic::compiler_fence(Ordering::SeqCst);
}
