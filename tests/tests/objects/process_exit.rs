//! The table in `docs/platforms.md`.

use super::*;

struct Speaker;

impl Drop for Speaker {
    fn drop(&mut self) {
        eprint!("destroyed");
    }
}

thread_local!(static THREAD_LOCAL: Speaker = const { Speaker });

fn autorelease_one_that_speaks() {
    autorelease(&*Node::new_with_hook(&Journal::new(), "speaker", |_| eprint!("released")));
}

#[test]
fn what_is_in_no_pool_is_released_with_the_thread_locals_except_on_windows() {
    let outcome = in_child_process(&[], || {
        THREAD_LOCAL.with(|_| ());
        autorelease_one_that_speaks();
        std::process::exit(0);
    });
    let said = outcome.assert_success();
    assert_eq!(said.contains("released"), said.contains("destroyed") && !cfg!(windows), "{said}");
}

#[test]
fn exit_drains_no_open_pool() {
    let outcome = in_child_process(&[], || {
        autorelease_one_that_speaks();
        let _pool = arc_runtime::manual::AutoreleasePool::new();
        autorelease_one_that_speaks();
        std::process::exit(0);
    });
    assert!(!outcome.assert_success().contains("released"));
}
