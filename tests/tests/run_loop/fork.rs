//! What a forked child does with its copy of a loop never reaches its parent's.

use std::io::Write;
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};

use arc_runtime::run_loop::Source;

use super::*;

const LONG_ENOUGH: Duration = Duration::from_secs(30);

/// Forks while a source is ready, and checks that the parent's source, timer and waker still work
/// after the child has done `work` and exited.
fn parent_survives(work: fn(&Source)) {
    let stderr = in_child_process(&[], move || {
        let (run_loop, (mut near, far)) = (RunLoop::current(), UnixStream::pair().unwrap());
        let source = run_loop.watch(far, Interest::Read, |_, _, source| source.remove()).unwrap();
        near.write_all(b"x").unwrap();
        run_loop.post(|| {});
        drop(run_loop);
        // SAFETY: the child never returns, and its one thread needs no lock that another may hold.
        let child = unsafe { libc::fork() };
        if child == 0 {
            std::process::exit(catch_unwind(AssertUnwindSafe(|| work(&source))).is_err().into());
        }
        let mut status = 0;
        // SAFETY: `status` outlives the call that writes it.
        assert_eq!((unsafe { libc::waitpid(child, &raw mut status, 0) }, status), (child, 0));
        run_to_the_end(&source);
    })
    .assert_success();
    assert!(!stderr.contains("unrun"), "{stderr}");
}

fn run_to_the_end(source: &Source) {
    let run_loop = RunLoop::current();
    let handle = run_loop.handle();
    run_loop.after(SOON, || {
        std::thread::spawn(|| {
            std::thread::sleep(SOON);
            drop(handle);
        });
    });
    assert_eq!((run_loop.run_for(LONG_ENOUGH), source.is_active()), (Outcome::Finished, false));
}

#[test]
fn a_child_may_exit() {
    parent_survives(|_| {});
}

#[test]
fn a_child_may_change_and_remove_a_source() {
    parent_survives(|source| {
        source.set_interest(Interest::Write).unwrap();
        source.remove();
    });
}

#[test]
fn a_child_may_run_its_copy_of_the_loop() {
    parent_survives(|source| {
        when_ready(|| {});
        run_to_the_end(source);
    });
}
