//! Makes threads collide, and makes sure that there is a bias to revoke when they do.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{RwLock, mpsc};
use std::thread;

use super::*;

/// After each revocation more of a thread's objects are born shared: none, then 3, then 15.
const ROUNDS_PER_OWNER: usize = 4;
const LONGEST_PENALTY: usize = 15;

/// Runs `rival` on a new thread for each handle, and `owner` here, all starting together.
pub(crate) fn race<H: Send, const RIVALS: usize>(
    handles: [H; RIVALS],
    rival: impl Fn(H) + Sync,
    owner: impl FnOnce(),
) {
    let absent = AtomicUsize::new(RIVALS + 1);
    let line_up = || {
        absent.fetch_sub(1, Relaxed);
        while absent.load(Relaxed) != 0 {
            thread::yield_now();
        }
    };
    thread::scope(|scope| {
        let rivals = handles.map(|handle| {
            scope.spawn(|| {
                line_up();
                rival(handle);
            })
        });
        line_up();
        owner();
        // A scope alone does not wait for thread-local destructors.
        for rival in rivals {
            rival.join().unwrap();
        }
    });
}

/// Repeats `step` here for as long as `rival` runs on another thread.
pub(crate) fn race_repeatedly(rival: impl Fn() + Sync, mut step: impl FnMut()) {
    struct Running<'a>(&'a AtomicBool);
    impl Drop for Running<'_> {
        fn drop(&mut self) {
            self.0.store(false, Relaxed);
        }
    }
    let is_running = AtomicBool::new(true);
    let keep_stepping = || {
        while is_running.load(Relaxed) {
            (0..100).for_each(|_| step());
            thread::yield_now();
        }
    };
    race([Running(&is_running)], |_running| rival(), keep_stepping);
}

/// Runs a round many times, each on a thread whose next nodes are biased, and checks that the
/// rounds did revoke. A round's nodes must all be dead when it ends; it returns how many it made.
pub(crate) fn with_fresh_domains(rounds: usize, round: fn(&Journal) -> usize) {
    alone(move || {
        let owners = scaled(rounds).div_ceil(ROUNDS_PER_OWNER).max(1);
        // Owners stay until the end, or the next would inherit a record with its penalties.
        let exit = RwLock::new(());
        thread::scope(|scope| {
            let _closed = exit.write().unwrap();
            for _ in 0..owners {
                let (finished, wait) = mpsc::channel();
                let exit = &exit;
                scope.spawn(move || {
                    for _ in 0..ROUNDS_PER_OWNER {
                        (0..LONGEST_PENALTY).for_each(|_| drop(new_node(&Journal::new())));
                        let journal = Journal::new();
                        assert_eq!(round(&journal), journal.count());
                    }
                    finished.send(()).unwrap();
                    drop(exit.read());
                });
                wait.recv().expect("the rounds pass");
            }
        });
        let (rounds, barriers) = (owners * ROUNDS_PER_OWNER, bias::statistics().barriers);
        eprintln!("{barriers} barriers in {rounds} rounds");
        assert!(if bias::is_enabled() { barriers >= rounds } else { barriers == 0 });
    });
}
