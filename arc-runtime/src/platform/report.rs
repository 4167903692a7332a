//! Messages on standard error, and the user's names in them.

use std::fmt::{self, Display};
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

/// A user's text, such that it cannot start a line or steer a terminal.
///
/// `str::escape_debug` would also escape the vowel signs and accents of an ordinary name.
pub(crate) fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.char_indices().try_for_each(|(index, character)| {
            if index > 0 && unicode_ident::is_xid_continue(character) {
                write!(f, "{character}")
            } else {
                write!(f, "{}", character.escape_debug())
            }
        })
    })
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
