//! The chain of a thread's open pools, and the right to end one.
//!
//! A token is only a number. The types here are made by finding it in the chain, or from a guard,
//! and so may be followed to their boundary (I8).

use super::page::{Page, Place, Top};
use super::slot::{Content, Slot, Token};
use super::stack::Stack;
use crate::platform::report::fatal;

/// An open pool of this thread. The stack keeps none over a release, which may end it.
#[derive(Clone, Copy)]
struct OpenPool(Token);

impl OpenPool {
    /// Where its boundary is, unless it is a placeholder.
    #[inline(always)]
    fn place(self) -> Option<Place> {
        if self.0.is_placeholder() {
            return None;
        }
        // SAFETY: the pool is open, and has just been found to be no placeholder (I8).
        Some(unsafe { Place::of_boundary(self.0) })
    }

    #[inline(always)]
    fn boundary(self) -> Slot {
        match self.place() {
            Some(place) => place.get(),
            None => Slot::of_placeholder(self.0),
        }
    }

    #[inline(always)]
    fn is_guarded(self) -> bool {
        match self.boundary().content() {
            Content::Boundary { is_guarded, .. } => is_guarded,
            _ => fatal(format_args!("autorelease pool boundary {:#x} is corrupt", self.0.0)),
        }
    }

    fn enclosing(self) -> Option<Self> {
        Some(self.boundary().enclosing()).filter(|&token| token != Token::NO_POOL).map(Self)
    }
}

/// An open pool that the holder may end: it has no guard, or its guard is ending.
#[derive(Clone, Copy)]
pub(super) struct Closing(OpenPool);

impl Closing {
    /// # Safety
    /// The token is that of a guard of this thread, which is ending.
    #[inline(always)]
    pub(super) unsafe fn of_guard(token: Token) -> Self {
        Self(OpenPool(token))
    }

    /// Its boundary, if nothing on the page is newer.
    #[inline(always)]
    pub(super) fn top_of(self, page: Page) -> Option<Top> {
        // SAFETY: the pool is open (I8).
        unsafe { page.top_at(self.0.0) }
    }
}

/// What a token turns out to name.
pub(super) enum Found {
    Unguarded(Closing),
    Guarded,
    NoOpenPool,
}

impl Stack {
    #[inline(always)]
    fn innermost_pool(&self) -> Option<OpenPool> {
        if self.has_pool() { Some(OpenPool(self.innermost.get())) } else { None }
    }

    pub(super) fn is_innermost_guarded(&self) -> bool {
        self.innermost_pool().is_some_and(OpenPool::is_guarded)
    }

    /// The innermost pool, if it has this token and no guard.
    #[inline(always)]
    pub(super) fn try_close_innermost(&self, token: Token) -> Option<Closing> {
        match self.innermost_pool() {
            Some(pool) if pool.0.0 == token.0 && !pool.is_guarded() => Some(Closing(pool)),
            _ => None,
        }
    }

    pub(super) fn find(&self, token: Token) -> Found {
        let (token, mut next) = (self.resolve(token), self.innermost_pool());
        while let Some(pool) = next {
            // This also checks the boundary, before its link is followed.
            let is_guarded = pool.is_guarded();
            if pool.0 == token {
                return if is_guarded { Found::Guarded } else { Found::Unguarded(Closing(pool)) };
            }
            next = pool.enclosing();
        }
        Found::NoOpenPool
    }

    /// Where the pool's boundary is, once the thread has a page.
    #[inline(always)]
    pub(super) fn boundary_of(&self, Closing(pool): Closing) -> Option<Place> {
        OpenPool(self.resolve(pool.0)).place()
    }
}
