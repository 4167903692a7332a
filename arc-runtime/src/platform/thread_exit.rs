//! Clean-up when a thread ends.

/// Runs its function when the thread-local that holds it is destroyed.
pub(crate) struct OnExit(pub(crate) fn());

impl Drop for OnExit {
    fn drop(&mut self) {
        (self.0)();
    }
}

/// Arranges for a function to run when this thread ends. Each use of the macro fires at most once
/// on a thread, and gives `false` from then on.
macro_rules! at_thread_exit {
    ($clean_up:expr) => {{
        use $crate::platform::thread_exit::OnExit;
        thread_local!(static HOOK: OnExit = const { OnExit($clean_up) });
        HOOK.try_with(|_| ()).is_ok()
    }};
}

pub(crate) use at_thread_exit;
