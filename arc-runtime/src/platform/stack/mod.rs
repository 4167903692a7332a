//! Keeps a recursion of any depth from overflowing the thread's stack.
//!
//! The outermost level notes where the stack stands, and nested ones may use a small allowance
//! below that. Past it, work moves to a segment on the heap, which has an allowance of its own.

#[cfg_attr(
    not(all(
        not(miri),
        any(
            all(any(unix, windows), any(target_arch = "x86_64", target_arch = "x86")),
            all(
                unix,
                any(target_arch = "aarch64", target_arch = "riscv64", target_arch = "loongarch64")
            ),
            all(unix, target_arch = "arm", not(target_vendor = "apple")),
        )
    )),
    path = "in_place.rs"
)]
mod segment;

use super::flat::{self, FlatCell};
use super::sync::per_thread;

/// Of the thread's own stack, whose size we do not know. A debug build's frames are many times larger.
const FIRST_ALLOWANCE: usize = if cfg!(debug_assertions) { 32 * 1024 } else { 16 * 1024 };
/// An allowance is extended once by this much, for a level that goes on in a loop.
const RESERVE: usize = 8 * 1024;

/// Is there a segment to move to on this target?
#[cfg(feature = "serde")]
pub(crate) const CAN_GROW: bool = segment::ALLOWANCE > FIRST_ALLOWANCE;

/// The addresses that nested levels may have. There are none outside any level.
struct Allowance {
    lowest: FlatCell<usize>,
    bytes: FlatCell<usize>,
    is_extended: FlatCell<bool>,
}

per_thread! {
    static ALLOWANCE: Allowance = Allowance { lowest: FlatCell::new(0), bytes: FlatCell::new(0), is_extended: FlatCell::new(false) };
}

// What starting a level gives, unless it is the outermost. That one gets the allowance's address,
// which spares it a second look-up.
const NESTED: usize = 0;
const DEEP: usize = 1;

/// Runs one level: gives `subject` to `if_shallow`, which must not unwind. If the allowance is used
/// up it goes to `if_deep` instead, which must go through [`make_room`].
#[inline(always)]
#[expect(clippy::redundant_closure_for_method_calls, reason = "only a closure inlines")]
pub(crate) fn level<S, R>(
    subject: S,
    if_shallow: impl FnOnce(S) -> R,
    if_deep: impl FnOnce(S) -> R,
) -> R {
    let opened = match ALLOWANCE.try_with(
        #[inline(always)]
        |allowance| allowance.enter(),
    ) {
        Ok(opened) if opened as usize != DEEP => opened,
        _ => return if_deep(subject),
    };
    let result = if_shallow(subject);
    if opened as usize != NESTED {
        // SAFETY: a thread-local is freed only by its own destructor, which cannot run inside a
        // function that has used it (I14).
        unsafe { flat::borrow(opened) }.bytes.set(0);
    }
    result
}

/// Runs a deep level, which must not unwind, with a new allowance: here if the reserve is still to
/// be had, and else on a segment.
pub(crate) fn make_room(work: impl FnOnce()) {
    ALLOWANCE.with(|allowance| {
        let Allowance { lowest, bytes, is_extended } = allowance;
        let outer = (lowest.get(), bytes.get(), is_extended.get());
        // A hook's own frames may lie between two levels, so the reserve may be used up already.
        if !is_extended.get() && lowest.get().wrapping_sub(stack_pointer()) < RESERVE {
            allowance.start_here(RESERVE, true);
            work();
        } else {
            segment::run(|| {
                allowance.start_here(segment::ALLOWANCE, false);
                work();
            });
        }
        lowest.set(outer.0);
        bytes.set(outer.1);
        is_extended.set(outer.2);
    });
}

impl Allowance {
    #[inline(always)]
    fn enter(&self) -> *const Self {
        let (here, bytes) = (stack_pointer(), self.bytes.get());
        if bytes == 0 {
            self.lowest.set(here.wrapping_sub(FIRST_ALLOWANCE));
            self.bytes.set(FIRST_ALLOWANCE);
            self
        } else if here.wrapping_sub(self.lowest.get()) < bytes {
            NESTED as *const Self
        } else {
            DEEP as *const Self
        }
    }

    #[inline(always)]
    fn start_here(&self, bytes: usize, is_extended: bool) {
        self.lowest.set(stack_pointer().wrapping_sub(bytes));
        self.bytes.set(bytes + 1);
        self.is_extended.set(is_extended);
    }
}

/// From the register where we can, since a sanitizer moves local variables off the stack.
#[inline(always)]
fn stack_pointer() -> usize {
    cfg_select! {
        all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)) => {
            let pointer: usize;
            // SAFETY: the instruction copies one register to another (I13).
            unsafe {
                #[cfg(target_arch = "x86_64")]
                std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags));
                #[cfg(target_arch = "aarch64")]
                std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
            }
            pointer
        }
        _ => {
            let marker = 0_u8;
            std::hint::black_box(&raw const marker).addr()
        }
    }
}
