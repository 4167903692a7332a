//! Clean-up that a later thread-local destructor can ask for again.

/// Like `at_thread_exit!`, but it can fire eight times on a thread before it gives `false`.
macro_rules! at_thread_exit_again {
    ($clean_up:expr) => {{
        use $crate::platform::thread_exit::at_thread_exit;
        at_thread_exit!($clean_up)
            || at_thread_exit!($clean_up)
            || at_thread_exit!($clean_up)
            || at_thread_exit!($clean_up)
            || at_thread_exit!($clean_up)
            || at_thread_exit!($clean_up)
            || at_thread_exit!($clean_up)
            || at_thread_exit!($clean_up)
    }};
}

pub(crate) use at_thread_exit_again;
