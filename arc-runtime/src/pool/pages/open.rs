//! The chain of a thread's open pools, and the right to end one.
//!
//! A token is only a number. The types here are made by finding it in the chain, or from a guard,
//! and so may be followed to their boundary (I8).

use super::Pages;
use super::page::Place;
use super::slot::{Content, Slot, Token};
use crate::platform::report::fatal;

/// An open pool of this thread.
#[derive(Clone, Copy)]
pub(super) struct OpenPool(Token);

impl OpenPool {
    #[inline(always)]
    pub(super) fn address(self) -> usize {
        self.0.0
    }

    #[inline(always)]
    pub(super) fn is_placeholder(self) -> bool {
        self.0.is_placeholder()
    }

    #[inline(always)]
    fn boundary(self) -> Slot {
        match Place::of_boundary(self) {
            Some(place) => place.get(),
            None => Slot::of_placeholder(self.0),
        }
    }

    #[inline(always)]
    fn is_guarded(self) -> bool {
        match self.boundary().content() {
            Content::Boundary { is_guarded } => is_guarded,
            _ => fatal(format_args!("autorelease pool boundary {:#x} is corrupt", self.0.0)),
        }
    }

    fn enclosing(self) -> Option<Self> {
        Some(self.boundary().enclosing()).filter(|&token| token != Token::NO_POOL).map(Self)
    }
}

/// The right to end a guard's pool. Nothing else can, so it stays open until this is used.
pub(crate) struct Closing(pub(super) OpenPool);

impl Closing {
    /// # Safety
    /// The token is of a pool that was pushed as guarded, and this is the only call for that pool.
    /// The result goes to the pages that it was pushed on.
    #[inline(always)]
    pub(crate) unsafe fn of_guard(token: Token) -> Self {
        Self(OpenPool(token))
    }
}

/// What a token turns out to name.
pub(super) enum Found {
    Unguarded(OpenPool),
    Guarded,
    NoOpenPool,
}

impl Pages {
    #[inline(always)]
    fn innermost_pool(&self) -> Option<OpenPool> {
        if self.has_pool() { Some(OpenPool(self.innermost.get())) } else { None }
    }

    pub(super) fn is_innermost_guarded(&self) -> bool {
        self.innermost_pool().is_some_and(OpenPool::is_guarded)
    }

    /// The innermost pool, if it has this token and no guard.
    #[inline(always)]
    pub(super) fn innermost_if_unguarded(&self, token: Token) -> Option<OpenPool> {
        match self.innermost_pool() {
            Some(pool) if pool.0.0 == token.0 && !pool.is_guarded() => Some(pool),
            _ => None,
        }
    }

    pub(super) fn find(&self, token: Token) -> Found {
        let (token, mut next) = (self.resolve(token), self.innermost_pool());
        while let Some(pool) = next {
            // This also checks the boundary, before its link is followed.
            let is_guarded = pool.is_guarded();
            if pool.0 == token {
                return if is_guarded { Found::Guarded } else { Found::Unguarded(pool) };
            }
            next = pool.enclosing();
        }
        Found::NoOpenPool
    }

    /// Where the pool's boundary is, once the thread has a page.
    #[inline(always)]
    pub(super) fn boundary_of(&self, pool: OpenPool) -> Option<Place> {
        Place::of_boundary(OpenPool(self.resolve(pool.0)))
    }
}
