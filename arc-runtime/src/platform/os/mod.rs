//! All operating-system code, one facility to a file.

#[cfg_attr(arc_loom, path = "../model/barrier.rs")]
#[cfg_attr(
    all(not(arc_loom), any(not(all(target_os = "linux", target_pointer_width = "64")), miri)),
    path = "no_barrier.rs"
)]
pub(crate) mod barrier;
pub(crate) mod loader;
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

pub(crate) type ForkHandler = Option<unsafe extern "C" fn()>;

/// Has the system call these before each fork, and after it in the parent and in the child.
#[allow(unused_variables, reason = "some platforms cannot fork")]
pub(crate) fn around_fork(before: ForkHandler, in_parent: ForkHandler, in_child: ForkHandler) {
    #[cfg(all(unix, not(miri), not(arc_loom)))]
    // SAFETY: the handlers are functions, which the loader unregisters with this code (I13).
    unsafe {
        libc::pthread_atfork(before, in_parent, in_child);
    }
}
