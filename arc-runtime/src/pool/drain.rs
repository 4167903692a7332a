//! Ending pools: by their guard, by token, and with the thread.
//!
//! A release runs user code, which may do anything to the stack. So the stack is whole before each
//! release, and nothing read from it earlier is trusted afterwards.

use super::out_of_order::{Debts, Inner};
use super::page::{Page, Place};
use super::slot::{Content, Slot, Token};
use super::stack::{Boundary, Stack};
use super::warnings;
use crate::object::events::{self, Kind};
use crate::object::reference::OwnedObject;
use crate::platform::panics::Panics;
use crate::platform::report::fatal;

/// Where a drain from the top stopped.
#[derive(Clone, Copy, PartialEq)]
enum Reached {
    ItsOwnBoundary,
    APoolThatStays,
}

impl Stack {
    /// # Safety
    /// The token is that of a guard of this stack, which is ending.
    #[inline(always)]
    pub(super) unsafe fn pop_guarded(&self, token: Token) {
        events::pool(Kind::Pop);
        // SAFETY: nothing else removes a guarded boundary, so the pool is open (I8).
        unsafe {
            if !self.pop_if_empty(token) {
                self.close(token, Inner::Leave);
            }
        }
    }

    /// A bad token aborts.
    #[inline(always)]
    pub(super) fn pop_by_token(&self, token: Token) {
        events::pool(Kind::Pop);
        // SAFETY: the token has just been found to be the innermost pool's, which is open (I8).
        let is_done = self.has_pool()
            && token == self.innermost.get()
            && unsafe { !Boundary::of(token).is_guarded && self.pop_if_empty(token) };
        if !is_done {
            self.check_and_close(token);
        }
    }

    /// # Safety
    /// The token is of an open pool, which the caller may end.
    #[inline(always)]
    unsafe fn pop_if_empty(&self, token: Token) -> bool {
        if self.has_parked() || self.irregularities.get() != 0 {
            return false;
        }
        let Some(page) = self.hot_page() else {
            self.innermost.set(Token::NO_POOL);
            return true;
        };
        let is_top = token.0.wrapping_add(size_of::<Slot>()) == page.next().addr();
        if !is_top || page.child().is_some() && !page.keeps_spare() {
            return false;
        }
        // SAFETY: the pool is open, and its token is the address of a slot, so no placeholder (I8).
        let boundary = unsafe { Place::of_boundary(token) };
        self.innermost.set(boundary.get().enclosing());
        page.remove(boundary);
        true
    }

    #[inline(never)]
    fn check_and_close(&self, token: Token) {
        self.flush_parked();
        let (pool, placeholder) = (self.resolve(token), Token::placeholder(false));
        let pool = match self.open_pools().find(|(open, _)| *open == pool) {
            Some((_, Boundary { is_guarded: false, .. })) => pool,
            // Apple's runtime takes the bottom of the stack as "drain everything".
            None if token == placeholder || pool == self.resolve(placeholder) => Token::NO_POOL,
            // The end of the thread has drained the pool of a late destructor already.
            None if self.is_exiting.get() => return,
            _ => fatal(format_args!(
                "bad autorelease pool token {:#x}: it is not an open pool of this thread \
                 (already popped, from another thread, or never pushed)",
                token.0
            )),
        };
        // SAFETY: it is the bottom, or was found open and with no guard (I8).
        unsafe { self.close(pool, Inner::EndUnguarded) }
    }

    /// Ends every pool that has no guard, down to the first that has, or else to the bottom.
    pub(super) fn drain_all(&self, panics: &mut Panics) {
        // SAFETY: the bottom needs no open pool, and guarded ones are left alone (I8).
        unsafe { self.drain(Token::NO_POOL, Inner::EndUnguarded, panics) }
    }

    /// # Safety
    /// The token is of an open pool that the caller may end, or is `NO_POOL` for the bottom.
    #[inline(never)]
    unsafe fn close(&self, token: Token, inner: Inner) {
        let mut panics = Panics::new();
        // SAFETY: the caller's promise is the one that this asks for (I8).
        unsafe { self.drain(token, inner, &mut panics) };
        self.tidy();
        panics.resume();
    }

    /// # Safety
    /// The token is of an open pool that the caller may end, or is `NO_POOL` for the bottom.
    #[inline(always)]
    unsafe fn drain(&self, token: Token, inner: Inner, panics: &mut Panics) {
        self.flush_parked();
        let Some(hot) = self.hot.get() else {
            if token != Token::NO_POOL || self.innermost.get() == Token::placeholder(false) {
                self.innermost.set(Token::NO_POOL);
            }
            return;
        };
        if self.irregularities.get() != 0 {
            warnings::high_water(hot, self.page_count.get(), self.thread());
            self.tidy_irregularities();
        }
        let pool = self.resolve(token);
        // SAFETY: there is a page, so it is no placeholder. Marking it as guarded keeps it open
        // until its boundary is removed here (I8).
        let boundary = (pool != Token::NO_POOL).then(|| unsafe { Place::of_boundary(pool) });
        if let Some(boundary) = boundary {
            boundary.set(Slot::boundary(boundary.get().enclosing(), true));
        }
        // After a panic the drain carries on where it was.
        let mut reached = None;
        while reached.is_none() {
            panics.catch(|| reached = Some(self.drain_from_top(pool, inner)));
        }
        if let (Some(Reached::APoolThatStays), Some(boundary)) = (reached, boundary) {
            self.dig_out(boundary, inner).pay(panics);
        }
    }

    #[inline(always)]
    fn drain_from_top(&self, pool: Token, inner: Inner) -> Reached {
        loop {
            self.flush_parked();
            let innermost = self.innermost.get();
            let is_guarded = || self.open_pools().next().is_some_and(|(_, it)| it.is_guarded);
            if innermost.0 != pool.0 && (inner == Inner::Leave || is_guarded()) {
                return Reached::APoolThatStays;
            }
            let Some((page, top)) = self.top() else { return Reached::ItsOwnBoundary };
            let address = if let Some(address) = top.get().single_object() {
                page.remove(top);
                address
            } else {
                match top.get().content() {
                    Content::Object { address, .. } => {
                        top.set(top.get().less_one());
                        address
                    }
                    Content::Hole => {
                        self.remove_hole(page, top);
                        continue;
                    }
                    Content::Boundary { enclosing, .. } => {
                        page.remove(top);
                        self.innermost.set(enclosing);
                        if innermost == pool {
                            return Reached::ItsOwnBoundary;
                        }
                        continue;
                    }
                }
            };
            // SAFETY: the slot has just given up one of its references (I8).
            drop(unsafe { OwnedObject::from_address(address) });
        }
    }

    /// The newest used slot, whose page becomes hot.
    #[inline(always)]
    fn top(&self) -> Option<(Page, Place)> {
        loop {
            let Some(page) = self.hot_page() else { return None };
            if let Some(top) = page.top() {
                return Some((page, top));
            }
            self.hot.set(Some(page.parent()?));
        }
    }

    fn remove_hole(&self, page: Page, top: Place) {
        page.remove(top);
        self.irregularities.update(|count| count - 1);
    }

    /// Restores the stack's shape after a pop, and applies the spare-page rule.
    pub(super) fn tidy(&self) {
        if self.irregularities.get() != 0 {
            self.tidy_irregularities();
        }
        let Some(hot) = self.hot.get() else { return };
        let last_kept = hot.child().filter(|_| hot.keeps_spare()).unwrap_or(hot);
        // SAFETY: pages after the hot one are empty, as is a cold page with no used slot (I8).
        unsafe {
            while let Some(page) = last_kept.child() {
                self.free_page(page);
            }
            if self.is_exiting.get() && hot.used() == 0 && hot.parent().is_none() {
                self.hot.set(None);
                self.free_page(hot);
            }
        }
    }

    #[cold]
    fn tidy_irregularities(&self) {
        while let Some((page, top)) = self.top()
            && top.get() == Slot::HOLE
        {
            self.remove_hole(page, top);
        }
        for object in self.take_aside(self.innermost.get()) {
            self.append(Slot::object(object, true));
        }
    }

    /// Releases everything but what a guard that is still open has lent: that guard may sit in a
    /// thread-local that is destroyed later, or may have been leaked with its borrows.
    pub(super) fn drain_for_good(&self) {
        if !self.is_exiting.replace(true) {
            self.irregularities.update(|count| count + 1);
        }
        // A panic here would abort; the panic hook has reported it already.
        let mut panics = Panics::new();
        loop {
            self.drain_all(&mut panics);
            let mut debts = Debts::default();
            for place in self.pages().flat_map(|page| page.slots_from(0)) {
                if let Content::Object { is_lent: false, .. } = place.get().content() {
                    self.vacate(place, &mut debts);
                }
            }
            if debts.is_empty() {
                return self.tidy();
            }
            debts.pay(&mut panics);
        }
    }
}
