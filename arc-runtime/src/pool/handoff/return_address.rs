//! Tells from machine code whether a +0 result's caller is about to claim it.
//!
//! Clang ends a +0 function with a jump to the runtime, so the runtime's return address is in the
//! function's caller. An ARC caller has a fixed sequence of instructions there.
//!
//! Only bytes that the processor is certain to fetch next are read, so all of them are mapped. A
//! system that may map code as execute-only, or another processor, recognises no caller.

use std::marker::PhantomData;
use std::num::NonZero;

/// Where the current call returns to. Only [`with_return_address!`] makes one. It is null where
/// callers are not recognised.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct ReturnAddress<'call>(*const u8, PhantomData<&'call ()>);

const READS_CODE: bool = cfg!(target_os = "linux");

impl ReturnAddress<'_> {
    /// What [`claimant`](Self::claimant) gives for the claim that follows, if one may follow.
    #[inline]
    pub(super) fn expected_claimant(self) -> Option<NonZero<usize>> {
        // SAFETY: `all` stops at the first difference, and no pattern runs past a branch. So each
        // byte that is read is part of an instruction that runs after the return (I13).
        let has = |offset: usize, pattern: &[u8]| unsafe {
            (offset..).zip(pattern).all(|(at, &byte)| self.0.add(at).read() == byte)
        };
        if READS_CODE && cfg!(target_arch = "x86_64") {
            const MOVE_RESULT_TO_ARGUMENT: &[u8] = &[0x48, 0x89, 0xc7];
            /// Direct or by the PLT, by the GOT, and the latter as a linker relaxes it. Each is
            /// followed by four bytes of displacement.
            const CALLS: [&[u8]; 3] = [&[0xe8], &[0xff, 0x15], &[0x67, 0xe8]];
            // The call's target may be an unbound stub, so it is not followed. Only a claim that
            // returns to the end of this very call is honoured.
            let start = has(0, MOVE_RESULT_TO_ARGUMENT).then_some(MOVE_RESULT_TO_ARGUMENT.len())?;
            let call = CALLS.into_iter().find(|call| has(start, call))?;
            NonZero::new(self.0.addr() + start + call.len() + size_of::<i32>())
        } else if READS_CODE && cfg!(target_arch = "aarch64") {
            /// `mov x29, x29`, which Clang emits only just before a claim.
            const MARKER: &[u8] = &0xaa1d_03fd_u32.to_le_bytes();
            NonZero::new(self.claimant()).filter(|_| has(0, MARKER))
        } else {
            None
        }
    }

    /// Names the claim that returns here. On aarch64 a claim may be a tail call, and all have one
    /// name, since the marker has promised that the next one is the caller's.
    #[inline]
    pub(super) fn claimant(self) -> usize {
        if cfg!(target_arch = "aarch64") { 1 } else { self.0.addr() }
    }
}

/// The body of a naked entry point: goes on to a C function that takes the same arguments and then
/// the [`ReturnAddress`]. That function's parameters are one word each, and their types say what
/// the entry point's caller has promised.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
macro_rules! with_return_address {
    ($target:ident($first:ident)) => {
        std::arch::naked_asm!("mov rsi, [rsp]", "jmp {}", sym $target)
    };
    ($target:ident($first:ident, $second:ident)) => {
        std::arch::naked_asm!("mov rdx, [rsp]", "jmp {}", sym $target)
    };
}

#[cfg(all(target_os = "linux", target_arch = "aarch64"))]
macro_rules! with_return_address {
    ($target:ident($first:ident)) => {
        std::arch::naked_asm!("mov x1, x30", "b {}", sym $target)
    };
    ($target:ident($first:ident, $second:ident)) => {
        std::arch::naked_asm!("mov x2, x30", "b {}", sym $target)
    };
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
macro_rules! with_return_address {
    ($target:ident($($argument:ident),+)) => {{
        #[allow(clippy::missing_transmute_annotations, clippy::useless_transmute, reason = "the target has the types")]
        // SAFETY: each parameter is one word, whose type says what the entry point's caller has
        // promised (I2, I3). The address is never read here.
        unsafe { $target($(std::mem::transmute($argument),)+ std::mem::zeroed()) }
    }};
}

pub(crate) use with_return_address;
