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

use super::flat::FlatCell;
use super::sync::per_thread;

/// Of the thread's own stack, whose size we do not know.
const FIRST_ALLOWANCE: usize = 16 * 1024;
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

/// Where a level stands. An outermost one must be ended with [`Depth::leave`].
#[derive(Clone, Copy)]
#[must_use]
pub(crate) enum Depth {
    Outermost,
    Nested,
    /// The allowance is used up, so the level must go through [`make_room`].
    Deep,
}

/// Starts a level.
#[inline(always)]
pub(crate) fn enter() -> Depth {
    let here = stack_pointer();
    let entered = ALLOWANCE.try_with(
        #[inline(always)]
        |allowance| {
            let bytes = allowance.bytes.get();
            if here.wrapping_sub(allowance.lowest.get()) < bytes {
                Depth::Nested
            } else if bytes == 0 {
                allowance.lowest.set(here.wrapping_sub(FIRST_ALLOWANCE));
                allowance.bytes.set(FIRST_ALLOWANCE);
                Depth::Outermost
            } else {
                Depth::Deep
            }
        },
    );
    match entered {
        Ok(depth) => depth,
        Err(_) => Depth::Deep,
    }
}

impl Depth {
    #[inline(always)]
    pub(crate) fn leave(self) {
        if let Self::Outermost = self {
            let _ = ALLOWANCE.try_with(
                #[inline(always)]
                |allowance| allowance.bytes.set(0),
            );
        }
    }
}

/// Runs a deep level, which must not unwind, with a new allowance: here if the reserve is still to
/// be had, and else on a segment.
pub(crate) fn make_room(work: impl FnOnce()) {
    let allow = |(lowest, bytes, is_extended)| {
        ALLOWANCE.with(|now| {
            (
                now.lowest.replace(lowest),
                now.bytes.replace(bytes),
                now.is_extended.replace(is_extended),
            )
        })
    };
    let here = stack_pointer();
    // A hook's own frames may lie between two levels, so the reserve may be used up already.
    let outer @ (lowest, _, is_extended) = allow((here.wrapping_sub(RESERVE), RESERVE + 1, true));
    if !is_extended && lowest.wrapping_sub(here) < RESERVE {
        work();
    } else {
        segment::run(|| {
            allow((
                stack_pointer().wrapping_sub(segment::ALLOWANCE),
                segment::ALLOWANCE + 1,
                false,
            ));
            work();
        });
    }
    allow(outer);
}

/// From the register where we can, since a sanitizer moves local variables off the stack.
#[inline(always)]
fn stack_pointer() -> usize {
    let pointer: usize;
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    // SAFETY: the instruction copies one register to another (I13).
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
    }
    #[cfg(not(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri))))]
    {
        let marker = 0_u8;
        pointer = std::hint::black_box(&raw const marker).addr();
    }
    pointer
}
