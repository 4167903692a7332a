//! An owner is seldom descheduled inside a section by chance, so a signal stops it where it is.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use crate::*;

static WAS_STOPPED: AtomicBool = AtomicBool::new(false);

extern "C" fn pause(_signal: libc::c_int) {
    WAS_STOPPED.store(true, Relaxed);
    std::thread::sleep(Duration::from_micros(500));
}

/// Repeats `step` here, and runs `rival` on another thread while this one is stopped in it.
fn interrupt(rival: impl Fn() + Sync, step: impl Fn()) {
    // SAFETY: the handler only sets a flag and sleeps.
    let owner = unsafe {
        libc::signal(libc::SIGUSR1, pause as extern "C" fn(_) as libc::sighandler_t);
        libc::pthread_self()
    };
    let stop_and_run = || {
        // Waking from a sleep takes the processor from the owner at no particular instruction.
        std::thread::sleep(Duration::from_micros(50));
        // SAFETY: the owner waits for this thread, so it is still there.
        unsafe { libc::pthread_kill(owner, libc::SIGUSR1) };
        while !WAS_STOPPED.swap(false, Relaxed) {
            std::thread::yield_now();
        }
        rival();
    };
    race_repeatedly(stop_and_run, step);
}

#[test]
fn a_revoker_waits_for_an_owner_that_was_stopped_while_counting() {
    with_fresh_domains(300, |journal| {
        let (node, kept) = (new_node(journal), OnceLock::new());
        interrupt(|| assert!(kept.set(node.clone()).is_ok()), || drop(node.clone()));
        assert_eq!(debug::retain_count(&node), 2);
        1
    });
}

#[test]
fn a_store_waits_for_an_owner_that_was_stopped_while_loading() {
    with_fresh_domains(300, |journal| {
        let (holder, next) = (new_node(journal), Mutex::new(Some(new_node(journal))));
        holder.set_child(new_node(journal));
        interrupt(
            || holder.set_child(next.lock().unwrap().take()),
            || assert_alive(&holder.child().unwrap()),
        );
        assert_eq!(journal.count(), 1);
        3
    });
}
