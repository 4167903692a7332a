//! Leak reports, pictures and traces.
#![forbid(unsafe_code)]

mod blocks;
mod boxes;
mod fields;
mod state;
mod traces;
mod walkthrough;

arc_tests::for_both_threadings!(reports);

use arc_runtime::leaks::{self, Report};
use arc_runtime::prelude::*;

/// The report of what `build` leaves alive. It returns a weak handle, and `unlink` breaks the
/// cycles afterwards, so that the test itself leaks nothing.
fn report_of<T: Object>(build: impl FnOnce() -> Weak<T>, unlink: impl FnOnce(&T)) -> Report {
    let mut watcher = Weak::new();
    let report = leaks::check(|| watcher = build()).unwrap_err();
    unlink(&watcher.load().unwrap());
    assert!(watcher.is_nil());
    report
}

#[track_caller]
fn assert_contains(text: &impl ToString, expected: &str) {
    let text = text.to_string();
    assert!(text.contains(expected), "expected `{expected}` in:\n{text}");
}
