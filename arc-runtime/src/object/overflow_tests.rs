//! A count at its limit aborts. No test could count that far, so these start just below it.

use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;

use super::header::Counting;
use super::side_table::key::Key;
use super::side_table::overflow::Spilled;
use super::weak::entry::{REFERENCE, WeakEntry};
use crate::{Number, ObjectExt, bridge};

/// Starts the current test again in a child process, where `work` must abort with the message.
fn assert_aborts(message: &str, work: impl FnOnce()) {
    const IS_CHILD: &str = "ARC_TEST_IS_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        return work();
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", std::thread::current().name().unwrap()]).env(IS_CHILD, "1");
    let output = child.output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(message));
}

#[test]
fn the_strong_count_aborts_rather_than_wraps() {
    assert_aborts("fatal: retain count overflow", || {
        let number = Number::new(i64::MAX);
        let key = Key::new(bridge::unretained(&number).addr());
        let spilled = Spilled { count: isize::MAX.unsigned_abs() - 1, counting: Counting::Atomic };
        key.lock_overflow().spilled.insert(key, spilled);
        std::mem::forget(vec![number; 200_000]);
    });
}

#[test]
fn the_weak_count_aborts_rather_than_wraps() {
    assert_aborts("fatal: weak reference count overflow", || {
        let number = Number::new(i64::MAX);
        let weak = number.to_weak();
        // SAFETY: an atomic object's weak word is its entry, which `weak` holds (I6).
        let entry = unsafe { WeakEntry::at(weak.word().bits()) };
        entry.references.fetch_add(isize::MIN.unsigned_abs() - 4 * REFERENCE, Relaxed);
        std::mem::forget(vec![weak; 3]);
    });
}
