//! One pointer for each thread that outlasts std's thread-locals, with a destructor.
//!
//! As with a POSIX key, the destructor runs at the end of a thread whose pointer is set, and runs
//! again, a few times at most, if the pointer is set again meanwhile. It does not run when the
//! process exits.

use std::ffi::c_void;
use std::num::NonZero;

use once_cell::race::OnceNonZeroUsize;

use crate::platform::report::fatal;

type Destructor = unsafe extern "C" fn(*mut c_void);

pub(crate) struct ThreadKey {
    /// The system's key, plus one. The cell never blocks, so a fork cannot leave it half made.
    key: OnceNonZeroUsize,
    destructor: Destructor,
}

impl ThreadKey {
    /// # Safety
    /// Each value that is ever set is null, or may be given to the destructor as its thread ends.
    pub(crate) const unsafe fn new(destructor: Destructor) -> Self {
        Self { key: OnceNonZeroUsize::new(), destructor }
    }

    #[cfg_attr(not(any(unix, windows)), expect(dead_code, reason = "a thread-local needs no key"))]
    fn key(&self) -> usize {
        let create = || {
            let key = system::create(self.destructor);
            NonZero::<usize>::MIN
                .saturating_add(key.unwrap_or_else(|| fatal("the process has no thread key left")))
        };
        self.key.get_or_init(create).get() - 1
    }

    pub(crate) fn get(&self) -> *mut c_void {
        system::get(self)
    }

    pub(crate) fn set(&'static self, value: *mut c_void) {
        if !system::set(self, value) {
            fatal("the system has no memory for a thread key's value");
        }
        #[cfg(not(unix))]
        self.destroy_with_thread_locals();
    }

    /// A thread-local's destructor runs once, so each further round takes another thread-local.
    #[cfg(not(unix))]
    fn destroy_with_thread_locals(&'static self) {
        use std::cell::Cell;

        struct Hook(Cell<Option<&'static ThreadKey>>);
        impl Drop for Hook {
            fn drop(&mut self) {
                if let Some(key) = self.0.get()
                    && !super::are_other_threads_killed()
                {
                    // SAFETY: the thread is ending, and the value is its own or null (I14).
                    unsafe { (key.destructor)(key.get()) }
                }
            }
        }
        macro_rules! arm_one_of {
            ($($hook:ident)*) => {{
                thread_local!($(static $hook: Hook = const { Hook(Cell::new(None)) };)*);
                let arm = |hook: &Hook| hook.0.set(Some(self));
                [$(&$hook),*].into_iter().any(|hook| hook.try_with(arm).is_ok())
            }};
        }
        if !self.get().is_null() {
            arm_one_of!(FIRST SECOND THIRD FOURTH FIFTH SIXTH SEVENTH EIGHTH);
        }
    }
}

#[cfg(unix)]
#[allow(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_sign_loss,
    reason = "a key is a small number, whose type differs between systems"
)]
mod system {
    use super::{Destructor, ThreadKey, c_void};
    use crate::platform::os::loader;

    pub(super) fn create(destructor: Destructor) -> Option<usize> {
        loader::keep_this_code_loaded();
        let mut key = 0;
        // SAFETY: the call writes one key, and the destructor's code now stays loaded (I13).
        let status = unsafe { libc::pthread_key_create(&raw mut key, Some(destructor)) };
        (status == 0).then_some(key as usize)
    }

    pub(super) fn get(key: &ThreadKey) -> *mut c_void {
        // SAFETY: `create` made the key, and none is ever deleted (I13).
        unsafe { libc::pthread_getspecific(key.key() as libc::pthread_key_t) }
    }

    pub(super) fn set(key: &ThreadKey, value: *mut c_void) -> bool {
        // SAFETY: `create` made the key, and none is ever deleted (I13).
        unsafe { libc::pthread_setspecific(key.key() as libc::pthread_key_t, value) == 0 }
    }
}

#[cfg(windows)]
#[expect(clippy::cast_possible_truncation, reason = "a key came from a `u32`")]
mod system {
    use super::{Destructor, ThreadKey, c_void};

    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn TlsAlloc() -> u32;
        safe fn TlsGetValue(index: u32) -> *mut c_void;
        fn TlsSetValue(index: u32, value: *mut c_void) -> i32;
    }

    pub(super) fn create(_: Destructor) -> Option<usize> {
        Some(TlsAlloc()).filter(|&index| index != u32::MAX).map(|index| index as usize)
    }

    pub(super) fn get(key: &ThreadKey) -> *mut c_void {
        TlsGetValue(key.key() as u32)
    }

    pub(super) fn set(key: &ThreadKey, value: *mut c_void) -> bool {
        // SAFETY: `create` made the index, so the slot is ours (I13).
        unsafe { TlsSetValue(key.key() as u32, value) != 0 }
    }
}

/// Elsewhere a thread-local with no destructor lasts as long as its thread.
#[cfg(not(any(unix, windows)))]
#[expect(clippy::unnecessary_wraps, reason = "other systems can fail")]
mod system {
    use std::cell::Cell;

    use super::{Destructor, ThreadKey, c_void};

    thread_local!(static VALUE: Cell<*mut c_void> = const { Cell::new(std::ptr::null_mut()) });

    pub(super) fn create(_: Destructor) -> Option<usize> {
        Some(0)
    }

    pub(super) fn get(_: &ThreadKey) -> *mut c_void {
        VALUE.get()
    }

    pub(super) fn set(_: &ThreadKey, value: *mut c_void) -> bool {
        VALUE.set(value);
        true
    }
}
