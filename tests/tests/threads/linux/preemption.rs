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
    interrupt_with(pause, rival, step);
}

#[allow(clippy::cast_possible_truncation, reason = "a thread's id is a word")]
fn interrupt_with(handler: extern "C" fn(libc::c_int), rival: impl Fn() + Sync, step: impl Fn()) {
    // SAFETY: the handlers only use flags and sleep.
    let owner = unsafe {
        libc::signal(libc::SIGUSR1, handler as libc::sighandler_t);
        // A number, since musl's is a pointer, which threads cannot share.
        libc::pthread_self() as usize
    };
    let stop_and_run = || {
        // Waking from a sleep takes the processor from the owner at no particular instruction.
        std::thread::sleep(Duration::from_micros(50));
        // SAFETY: the owner waits for this thread, so it is still there.
        unsafe { libc::pthread_kill(owner as libc::pthread_t, libc::SIGUSR1) };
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

#[test]
fn cooling_waits_for_a_thread_that_was_stopped_in_its_slot() {
    alone(|| {
        let journal = Journal::new();
        for round in 0..scaled(200) {
            let node = hot::heated(on_new_thread({
                let journal = journal.clone();
                move || new_node(&journal)
            }));
            // This thread's slot has counted the rival's handle, which is the header's last.
            let theirs = Mutex::new(Some(node.clone()));
            interrupt(|| drop(theirs.lock().unwrap().take()), || assert_alive(&node.clone()));
            assert_eq!((debug::retain_count(&node), journal.count()), (1, round));
        }
    });
}

static MAY_GO_ON: AtomicBool = AtomicBool::new(false);

extern "C" fn stop(_signal: libc::c_int) {
    WAS_STOPPED.store(true, Relaxed);
    while !MAY_GO_ON.swap(false, Relaxed) {
        std::thread::sleep(Duration::from_micros(50));
    }
}

/// The owner goes on only after the stranger has finished, so a stranger that waits for it hangs.
#[test]
fn a_stopped_owner_holds_up_nobody_who_does_not_need_its_objects() {
    with_fresh_domains(100, |journal| {
        let node = new_node(journal);
        let revoke_beside_a_stranger = || {
            let stranger = || {
                std::thread::sleep(Duration::from_micros(300));
                on_new_thread(|| {
                    let leaf = new!(Leaf { value: 0 });
                    race([leaf.clone()], drop, || ());
                });
                MAY_GO_ON.store(true, Relaxed);
            };
            race([()], |()| drop(node.clone()), stranger);
        };
        interrupt_with(stop, revoke_beside_a_stranger, || drop(node.clone()));
        1
    });
}
