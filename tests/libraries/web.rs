//! A library for the web, which has no `main` and no system under it. `.ci/run-web-library.mjs`
//! calls it.

use arc_runtime::{debug, leaks, prelude::*};

#[ownership]
struct Link {
    #[__strong]
    next: Option<Link>,
}

#[ownership]
fn link(next: Option<Strong<Link>>) -> Strong<Link> {
    Link { next }
}

#[ownership]
#[unsafe(no_mangle)]
pub extern "C" fn pooled_after_a_handoff() -> usize {
    autoreleasepool!({
        drop(link(None));
        debug::pools().pending()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn pooled_after_a_plain_call() -> usize {
    autoreleasepool!({
        drop(link(None));
        debug::pools().pending()
    })
}

#[ownership]
#[unsafe(no_mangle)]
pub extern "C" fn a_list_dies(length: usize) -> bool {
    let tail = link(None);
    let watcher = tail.to_weak();
    drop((1..length).fold(tail, |next, _| link(Some(next))));
    watcher.is_nil()
}

#[unsafe(no_mangle)]
pub extern "C" fn a_cycle_is_reported() -> bool {
    let report = leaks::check(|| {
        let looped = link(None);
        looped.set_next(&looped);
    });
    report.is_err_and(|report| report.to_string().contains("Link.next"))
}
