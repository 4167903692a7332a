//! All operating-system code: the process-wide barrier, fork handlers and a hint to glibc.

/// Called now and then in a large teardown. glibc merges small freed blocks only at the next large
/// request, which is far cheaper now than once they have left the processor's cache.
pub(crate) fn merge_freed_blocks() {
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        drop(std::hint::black_box(Vec::<u8>::with_capacity(2048)));
    }
}

/// How a barrier went.
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "each platform gives only some of the answers")]
pub(crate) enum Barrier {
    Fast,
    /// It worked, by a way that takes milliseconds.
    Slow,
    Refused,
}

pub(crate) use imp::{around_fork, barrier, has_barrier};

#[cfg(arc_loom)]
use super::model::barrier as imp;

#[cfg(all(target_os = "linux", not(miri), not(arc_loom)))]
mod imp {
    use libc::{c_int, c_long, cpu_set_t};

    use super::Barrier;

    fn membarrier(command: c_int) -> c_long {
        // SAFETY: the call takes no pointers and touches no memory of ours (I13).
        unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) }
    }

    /// Only asks: registering stalls for milliseconds, so it waits for the first barrier.
    pub(crate) fn has_barrier() -> bool {
        let commands = membarrier(libc::MEMBARRIER_CMD_QUERY);
        commands > 0 && commands & c_long::from(libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED) != 0
    }

    /// Makes every running thread of the process execute a full memory fence.
    pub(crate) fn barrier() -> Barrier {
        let run = |command| membarrier(command) == 0;
        let expedited = || run(libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED);
        if expedited() || run(libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED) && expedited() {
            Barrier::Fast
        } else if run(libc::MEMBARRIER_CMD_GLOBAL) || visit_every_cpu() {
            Barrier::Slow
        } else {
            Barrier::Refused
        }
    }

    /// Running on a CPU switches out whichever thread was there, and a switch is a full fence.
    fn visit_every_cpu() -> bool {
        const SIZE: usize = size_of::<cpu_set_t>();
        // SAFETY: all zeroes is the empty set, each call gets a set of the size it is told, and
        // every index is inside the set (I13).
        unsafe {
            let mut original: cpu_set_t = std::mem::zeroed();
            if libc::sched_getaffinity(0, SIZE, &raw mut original) != 0 {
                return false;
            }
            let visited = (0..SIZE * 8).all(|cpu| {
                let mut only: cpu_set_t = std::mem::zeroed();
                libc::CPU_SET(cpu, &mut only);
                // `EINVAL` means that the process may not run there, unless it already does.
                libc::sched_setaffinity(0, SIZE, &raw const only) == 0
                    || *libc::__errno_location() == libc::EINVAL && !libc::CPU_ISSET(cpu, &original)
            });
            libc::sched_setaffinity(0, SIZE, &raw const original);
            visited
        }
    }

    pub(crate) fn around_fork(
        before: unsafe extern "C" fn(),
        in_parent: unsafe extern "C" fn(),
        in_child: unsafe extern "C" fn(),
    ) {
        // SAFETY: the handlers are functions, which last as long as this code does (I13).
        unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
    }
}

/// With no barrier nothing is ever biased, and every count is a plain atomic.
#[cfg(all(any(not(target_os = "linux"), miri), not(arc_loom)))]
mod imp {
    use super::Barrier;

    pub(crate) fn has_barrier() -> bool {
        false
    }

    pub(crate) fn barrier() -> Barrier {
        Barrier::Refused
    }

    pub(crate) fn around_fork(
        _before: unsafe extern "C" fn(),
        _in_parent: unsafe extern "C" fn(),
        _in_child: unsafe extern "C" fn(),
    ) {
    }
}
