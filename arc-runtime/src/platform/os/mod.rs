//! All operating-system code, one facility to a file.

#[cfg_attr(arc_loom, path = "../model/barrier.rs")]
#[cfg_attr(
    all(not(arc_loom), any(not(all(target_os = "linux", target_pointer_width = "64")), miri)),
    path = "no_barrier.rs"
)]
pub(crate) mod barrier;
pub(crate) mod loader;
#[cfg(not(arc_loom))]
pub(crate) mod memory;
#[cfg(not(arc_loom))]
pub(crate) mod thread_key;

/// How a process-wide barrier went.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "each platform gives only some of the answers")]
pub(crate) enum Barrier {
    Fast,
    /// It worked, by a way that takes milliseconds.
    Slow,
    Refused,
}

/// The system's number for a thread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ThreadId(pub(super) i32);

/// Has the system stopped the other threads for good, wherever they were? Windows does so as a
/// process exits, and then runs destructors. They must not wait for a lock, whose holder may be gone.
pub(crate) fn are_other_threads_killed() -> bool {
    #[cfg(all(windows, not(miri)))]
    {
        // Microsoft documents the function, but promises no import library for it.
        #[cfg_attr(not(target_env = "msvc"), link(name = "ntdll"))]
        #[cfg_attr(
            all(target_env = "msvc", not(target_arch = "x86")),
            link(name = "ntdll", kind = "raw-dylib")
        )]
        #[cfg_attr(
            all(target_env = "msvc", target_arch = "x86"),
            link(name = "ntdll", kind = "raw-dylib", import_name_type = "undecorated")
        )]
        unsafe extern "system" {
            safe fn RtlDllShutdownInProgress() -> u8;
        }
        RtlDllShutdownInProgress() != 0
    }
    #[cfg(not(all(windows, not(miri))))]
    false
}

pub(crate) type ForkHandler = Option<extern "C" fn()>;

/// Has the system call these before each fork, and after it in the parent and in the child.
#[allow(unused_variables, reason = "some platforms cannot fork")]
pub(crate) fn around_fork(before: ForkHandler, in_parent: ForkHandler, in_child: ForkHandler) {
    #[cfg(all(unix, not(miri), not(arc_loom)))]
    {
        let [before, in_parent, in_child] =
            [before, in_parent, in_child].map(|handler| handler.map(|handler| handler as _));
        // SAFETY: the handlers are safe functions, which the loader unregisters with this code (I13).
        unsafe { libc::pthread_atfork(before, in_parent, in_child) };
    }
}
