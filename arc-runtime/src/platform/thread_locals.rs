//! A hook among the destructors of the thread's own thread-locals.
//!
//! It lets user code that runs at the end of a thread do so while most thread-locals are still
//! there. It is only an early chance: it fires once, glibc never fires one that a key's destructor
//! registers, and on some systems `exit` fires it too. What must happen belongs in
//! `thread::ThreadState::finish`.

/// Runs its function when the thread-local that holds it is destroyed.
pub(crate) struct OnDestruction(pub(crate) fn());

impl Drop for OnDestruction {
    fn drop(&mut self) {
        if !super::os::are_other_threads_killed() {
            (self.0)();
        }
    }
}

/// Runs a function before the thread-locals that are in use by now are destroyed, where the
/// platform destroys the newest first.
macro_rules! with_thread_locals {
    ($clean_up:expr) => {{
        use $crate::platform::thread_locals::OnDestruction;
        thread_local!(static HOOK: OnDestruction = const { OnDestruction($clean_up) });
        let _ = HOOK.try_with(|_| ());
    }};
}

pub(crate) use with_thread_locals;
