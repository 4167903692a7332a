//! Messages on standard error.

use std::fmt::Display;
use std::io::Write;

/// Starts every line that the runtime prints.
pub(crate) fn prefix() -> String {
    // WebAssembly has no process ids, and asking for one panics.
    if cfg!(target_family = "wasm") {
        "arc: ".into()
    } else {
        format!("arc[{}]: ", std::process::id())
    }
}

/// Unlike `eprintln!` this never panics, and a test harness cannot swallow it before an abort.
#[cold]
pub(crate) fn log(message: impl Display) {
    let _ = std::io::stderr().write_all(format!("{}{message}\n", prefix()).as_bytes());
}

#[cold]
#[inline(never)]
pub(crate) fn fatal(message: impl Display) -> ! {
    log(format_args!("fatal: {message}"));
    std::process::abort()
}
