//! The ends of threads and of the process, as C sees them.

use std::ffi::c_void;
use std::sync::LazyLock;

use arc_tests::atomic::autorelease;

use crate::*;

static JOURNAL: LazyLock<Journal> = LazyLock::new(Journal::new);

#[test]
fn a_thread_that_first_uses_the_runtime_in_a_keys_destructor_is_cleaned_up() {
    extern "C" fn late(_value: *mut c_void) {
        autorelease(&*new_node(&JOURNAL));
    }
    alone(|| {
        let mut key = 0;
        // SAFETY: the key is written before it is read, and the destructor is a plain function.
        assert_eq!(unsafe { libc::pthread_key_create(&raw mut key, Some(late)) }, 0);
        let come_and_go = || {
            // SAFETY: the key exists, and its value is never read.
            let arm = move || unsafe { libc::pthread_setspecific(key, std::ptr::dangling()) };
            (0..100).for_each(|_| assert_eq!(on_new_thread(arm), 0));
            assert_eq!(JOURNAL.take().split(' ').count(), 100);
        };
        come_and_go();
        assert!(CountingAllocator::growth(come_and_go) < 4096);
    });
}

#[test]
fn exit_leaves_an_open_pool_alone() {
    extern "C" fn report() {
        eprint!("{} deaths", JOURNAL.count());
    }
    let outcome = in_child_process(&[], || {
        // SAFETY: the handler is a plain function.
        assert_eq!(unsafe { libc::atexit(report) }, 0);
        autoreleasepool!({
            autorelease(&*new_node(&JOURNAL));
            std::process::exit(0);
        })
    });
    assert!(outcome.assert_success().ends_with("0 deaths"));
}

#[test]
fn a_keys_destructor_may_pop_a_pool_that_the_end_of_the_thread_has_drained() {
    extern "C" fn late(token: *mut c_void) {
        // SAFETY: no pointer into the pool is kept.
        unsafe { arc_runtime::manual::pool_pop(token) };
        JOURNAL.note("popped");
    }
    alone(|| {
        on_new_thread(|| {
            let [_outer, inner] = [(); 2].map(|()| arc_runtime::manual::pool_push());
            autorelease(&*new_node(&JOURNAL));
            // It is made after the runtime's key, so that its destructor runs later.
            let mut key = 0;
            // SAFETY: the key is written before it is read, and the destructor is a plain function.
            assert_eq!(unsafe { libc::pthread_key_create(&raw mut key, Some(late)) }, 0);
            // SAFETY: the key exists.
            assert_eq!(unsafe { libc::pthread_setspecific(key, inner) }, 0);
        });
        assert_eq!(JOURNAL.take().split(' ').skip(1).collect::<Vec<_>>(), ["popped"]);
    });
}
