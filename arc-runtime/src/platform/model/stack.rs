//! Stands in for stack growth. The models are shallow, and their threads are coroutines.

#[derive(Clone, Copy)]
pub(crate) enum Depth {
    Nested,
    #[expect(dead_code, reason = "no model goes deep")]
    Deep,
}

pub(crate) fn enter() -> Depth {
    Depth::Nested
}

impl Depth {
    #[expect(clippy::unused_self, reason = "the signature is the real one's")]
    pub(crate) fn leave(self) {}
}

pub(crate) fn make_room(work: impl FnOnce()) {
    work();
}
