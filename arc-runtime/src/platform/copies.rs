//! Tells this copy of the runtime from others in the process, such as a plugin's.
//!
//! Each copy has tables of its own, so it may not keep accounts for another's object. Whatever is
//! about to do so checks first, and stops the process (I15).

use std::ptr;
use std::sync::atomic::AtomicU8;

use super::report::fatal;

/// Being mutable keeps it from being merged with anything else.
static ANCHOR: AtomicU8 = AtomicU8::new(0);

/// The copy of the runtime that made something.
#[derive(Clone, Copy)]
pub(crate) struct Maker(&'static AtomicU8);

impl Maker {
    pub(crate) const THIS_COPY: Self = Self(&ANCHOR);

    #[inline(always)]
    pub(crate) fn is_this_copy(self) -> bool {
        ptr::eq(self.0, Self::THIS_COPY.0)
    }

    #[inline(always)]
    pub(crate) fn require_this_copy(self) {
        if !self.is_this_copy() {
            refuse_another_copys_object();
        }
    }
}

#[cold]
#[inline(never)]
pub(crate) fn refuse_another_copys_object() -> ! {
    fatal(
        "two copies of arc-runtime are loaded, and one was given an object that the other made; \
         link the host and its plugins to one shared copy, or pass only plain data between them",
    )
}
