//! Pools by token.
//!
//! A token is only a number, and is checked before it is followed (I8).

use std::ffi::c_void;
use std::io::Write;

use super::unwinding::abort_on_panic;
use crate::pool::{Token, current};
use crate::{debug, manual};

/// Opens a pool, and returns the token that ends it.
#[unsafe(no_mangle)]
pub extern "C" fn objc_autoreleasePoolPush() -> *mut c_void {
    manual::pool_push()
}

/// Drains a pool and those pushed inside it. A bad token or a corrupt page aborts.
///
/// As with [`manual::pool_pop`], a pool that a Rust block opened is left to that block.
///
/// # Safety
/// No pointer that only these pools keep alive is used afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_autoreleasePoolPop(token: *mut c_void) {
    abort_on_panic("objc_autoreleasePoolPop", || current::pop(Token(token.addr())));
}

/// Writes this thread's pools to standard error.
#[unsafe(no_mangle)]
pub extern "C" fn _objc_autoreleasePoolPrint() {
    // In one write, so that the dumps of two threads do not mix.
    let _ = std::io::stderr().write_all(format!("{}\n", debug::pools()).as_bytes());
}

/// The number of releases that this thread's pools owe.
#[unsafe(no_mangle)]
pub extern "C" fn arc_pending_releases() -> usize {
    debug::pools().pending()
}
