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
