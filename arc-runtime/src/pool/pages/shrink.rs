//! Takes entries and boundaries off the top of the pages, and frees those that are left empty.
//!
//! A [`Drain`] gives out one reference at a time. The pages are whole between its steps, and each
//! step reads them afresh, so its holder may run anything meanwhile.

use super::Pages;
use super::open::{Closing, Found, OpenPool};
use super::out_of_order::{Debts, Inner};
use super::page::{Place, Top};
use super::slot::{Kind, Slot, Token};
use crate::object::reference::OwnedObject;
use crate::platform::report::fatal;

/// What came of trying to end a guard's pool in one step.
#[must_use]
pub(crate) enum Popped {
    Ended,
    NeedsDraining(Closing),
}

/// The end of a pool, or of all that have no guard, while it is under way.
#[must_use]
pub(crate) struct Drain<'a> {
    pages: &'a Pages,
    /// It is marked as guarded, so only this drain removes it (I8). There is none once it has, or
    /// for a drain to the bottom.
    boundary: Option<Place>,
    /// The boundary's address, or else `NO_POOL`.
    pool: Token,
    inner: Inner,
}

#[must_use]
pub(crate) enum Step {
    Release(OwnedObject),
    /// It has removed its boundary, or has come to the bottom or to a pool that stays open.
    Stop,
}

impl Pages {
    #[inline(always)]
    pub(crate) fn pop_guarded(&self, pool: Closing) -> Popped {
        if self.pop_if_empty(pool.0) { Popped::Ended } else { Popped::NeedsDraining(pool) }
    }

    /// Ends the innermost pool, if it is empty, and has this token and no guard.
    #[inline(always)]
    pub(crate) fn try_pop(&self, token: Token) -> bool {
        matches!(self.innermost_if_unguarded(token), Some(pool) if self.pop_if_empty(pool))
    }

    #[inline(always)]
    fn pop_if_empty(&self, pool: OpenPool) -> bool {
        if self.irregularities.get() != 0 {
            std::hint::cold_path();
            return false;
        }
        let Some(page) = self.hot_page() else {
            self.innermost.set(Token::NO_POOL);
            return true;
        };
        let Some(boundary) = page.top_at(pool) else { return false };
        if page.child().is_some() && !page.keeps_spare() {
            std::hint::cold_path();
            return false;
        }
        self.innermost.set(boundary.place.get().enclosing());
        boundary.remove();
        true
    }

    #[inline(always)]
    pub(crate) fn drain_guarded(&self, Closing(pool): Closing) -> Option<Drain<'_>> {
        self.drain(Some(pool), Inner::Leave)
    }

    /// A bad token aborts.
    #[inline(always)]
    pub(crate) fn drain_by_token(&self, token: Token) -> Option<Drain<'_>> {
        let is_bottom = || self.resolve(token) == self.resolve(Token::placeholder(false));
        let pool = match self.find(token) {
            Found::Unguarded(pool) => Some(pool),
            // Apple's runtime takes the bottom of the stack as "drain everything".
            Found::NoOpenPool if is_bottom() => None,
            // The end of the thread has drained the pool of a late destructor already.
            Found::NoOpenPool if self.is_exiting.get() => return None,
            Found::NoOpenPool | Found::Guarded => fatal(format_args!(
                "bad autorelease pool token {:#x}: it is not an open pool of this thread \
                 (already popped, from another thread, or never pushed)",
                token.0
            )),
        };
        self.drain(pool, Inner::EndUnguarded)
    }

    /// Ends every pool that has no guard, down to the first that has, or else to the bottom.
    pub(crate) fn drain_all(&self) -> Option<Drain<'_>> {
        self.drain(None, Inner::EndUnguarded)
    }

    /// With no pool, it drains to the bottom. With no page, it is done at once.
    #[inline(always)]
    fn drain(&self, pool: Option<OpenPool>, inner: Inner) -> Option<Drain<'_>> {
        let Some(hot) = self.hot.get() else {
            if pool.is_some() || self.innermost.get() == Token::placeholder(false) {
                self.innermost.set(Token::NO_POOL);
            }
            return None;
        };
        if self.irregularities.get() != 0 {
            self.report_high_water(hot);
            self.tidy_irregularities();
        }
        let boundary = if let Some(pool) = pool { self.boundary_of(pool) } else { None };
        let mut pool = Token::NO_POOL;
        if let Some(boundary) = boundary {
            boundary.set(Slot::boundary(boundary.get().enclosing(), true));
            pool = Token(boundary.address());
        }
        Some(Drain { pages: self, boundary, pool, inner })
    }
}

impl Drain<'_> {
    #[inline(always)]
    pub(crate) fn step(&mut self) -> Step {
        let pages = self.pages;
        loop {
            let innermost = pages.innermost.get();
            if innermost.0 != self.pool.0 && self.leaves_innermost() {
                return Step::Stop;
            }
            let Some(page) = pages.hot.get() else { return Step::Stop };
            let Some(top) = page.checked().top() else {
                let Some(parent) = page.parent() else { return Step::Stop };
                pages.hot.set(Some(parent));
                continue;
            };
            let object = match top.place.get().kind() {
                Kind::Single(object) => {
                    top.remove();
                    object
                }
                Kind::Repeated(object) => {
                    top.place.set(top.place.get().less_one());
                    object
                }
                Kind::Hole => {
                    pages.remove_hole(top);
                    continue;
                }
                Kind::Boundary => {
                    pages.innermost.set(top.place.get().enclosing());
                    top.remove();
                    if innermost.0 == self.pool.0 {
                        (self.boundary, self.pool) = (None, Token::NO_POOL);
                        return Step::Stop;
                    }
                    continue;
                }
            };
            // SAFETY: the slot has just given up one of its references (I8).
            return Step::Release(unsafe { OwnedObject::new(object) });
        }
    }

    /// Would the innermost pool stay open, if it were not the one that is ending?
    #[inline(always)]
    fn leaves_innermost(&self) -> bool {
        matches!(self.inner, Inner::Leave) || self.pages.is_innermost_guarded()
    }

    /// If it stopped at a pool that stays open, takes its own out from under that one.
    #[inline(always)]
    pub(crate) fn finish(self) -> Option<Debts> {
        let Some(boundary) = self.boundary else { return None };
        let is_buried = self.pages.innermost.get() != self.pool && self.leaves_innermost();
        is_buried.then(|| self.pages.dig_out(boundary, self.inner))
    }
}

impl Pages {
    /// The newest used slot, whose page becomes hot.
    fn top(&self) -> Option<Top> {
        loop {
            let page = self.hot_page()?;
            if let Some(top) = page.top() {
                return Some(top);
            }
            self.hot.set(Some(page.parent()?));
        }
    }

    fn remove_hole(&self, top: Top) {
        top.remove();
        self.irregularities.update(|count| count - 1);
    }

    /// Restores the stack's shape after a drain, and applies the spare-page rule.
    pub(crate) fn tidy(&self) {
        if self.irregularities.get() != 0 {
            self.tidy_irregularities();
        }
        let Some(hot) = self.hot.get() else { return };
        let last_kept = match hot.child() {
            Some(spare) if hot.keeps_spare() => spare,
            _ => hot,
        };
        // SAFETY: pages after the hot one are empty, as is a cold page with no used slot, and
        // neither is used again below (I8).
        unsafe {
            while let Some(page) = last_kept.child() {
                page.free(self);
            }
            if self.is_exiting.get() && hot.used() == 0 && hot.parent().is_none() {
                self.hot.set(None);
                hot.free(self);
            }
        }
    }

    #[cold]
    fn tidy_irregularities(&self) {
        while let Some(top) = self.top()
            && top.place.get() == Slot::HOLE
        {
            self.remove_hole(top);
        }
        for entry in self.take_aside(self.innermost.get()) {
            self.append(entry, true);
        }
    }

    /// From now on no page is kept once it is empty.
    pub(crate) fn begin_exit(&self) {
        if !self.is_exiting.replace(true) {
            self.irregularities.update(|count| count + 1);
        }
    }
}

#[cfg(all(test, not(arc_loom)))]
mod tests {
    use super::*;

    #[test]
    fn a_drain_with_no_page_ends_the_placeholder_unless_a_guard_keeps_it() {
        for is_guarded in [false, true] {
            let pages = Pages::default();
            pages.push(is_guarded);
            assert!(pages.drain_all().is_none());
            assert_eq!(pages.has_pool(), is_guarded);
        }
    }
}
