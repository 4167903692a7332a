//! Ending pools: by their guard, by token, and with the thread.
//!
//! A release runs user code, which may do anything to the stack. So the stack is whole before each
//! release, and nothing read from it earlier is trusted afterwards.

use super::open::{Closing, Found};
use super::out_of_order::{Debts, Inner};
use super::page::Top;
use super::slot::{Content, Slot, Token};
use super::stack::Stack;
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
    #[inline(always)]
    pub(super) fn pop_guarded(&self, pool: Closing) {
        events::pool(Kind::Pop);
        if !self.pop_if_empty(pool) {
            self.close_guarded(pool);
        }
    }

    #[inline(never)]
    fn close_guarded(&self, pool: Closing) {
        self.close(Some(pool), Inner::Leave);
    }

    /// A bad token aborts.
    #[inline(always)]
    pub(super) fn pop_by_token(&self, token: Token) {
        events::pool(Kind::Pop);
        if !matches!(self.try_close_innermost(token), Some(pool) if self.pop_if_empty(pool)) {
            self.check_and_close(token);
        }
    }

    #[inline(always)]
    fn pop_if_empty(&self, pool: Closing) -> bool {
        if self.has_parked() || self.irregularities.get() != 0 {
            return false;
        }
        let Some(page) = self.hot_page() else {
            self.innermost.set(Token::NO_POOL);
            return true;
        };
        let Some(boundary) = pool.top_of(page) else { return false };
        if page.child().is_some() && !page.keeps_spare() {
            return false;
        }
        self.innermost.set(boundary.place.get().enclosing());
        boundary.remove();
        true
    }

    #[inline(never)]
    fn check_and_close(&self, token: Token) {
        self.flush_parked();
        let is_bottom = || self.resolve(token) == self.resolve(Token::placeholder(false));
        let pool = match self.find(token) {
            Found::Unguarded(pool) => Some(pool),
            // Apple's runtime takes the bottom of the stack as "drain everything".
            Found::NoOpenPool if is_bottom() => None,
            // The end of the thread has drained the pool of a late destructor already.
            Found::NoOpenPool if self.is_exiting.get() => return,
            Found::NoOpenPool | Found::Guarded => fatal(format_args!(
                "bad autorelease pool token {:#x}: it is not an open pool of this thread \
                 (already popped, from another thread, or never pushed)",
                token.0
            )),
        };
        self.close(pool, Inner::EndUnguarded);
    }

    /// Ends every pool that has no guard, down to the first that has, or else to the bottom.
    pub(super) fn drain_all(&self, panics: &mut Panics) {
        self.drain(None, Inner::EndUnguarded, panics);
    }

    /// With no pool, it drains to the bottom.
    #[inline(always)]
    fn close(&self, pool: Option<Closing>, inner: Inner) {
        let mut panics = Panics::new();
        self.drain(pool, inner, &mut panics);
        self.tidy();
        panics.resume();
    }

    #[inline(always)]
    fn drain(&self, pool: Option<Closing>, inner: Inner, panics: &mut Panics) {
        self.flush_parked();
        let Some(hot) = self.hot.get() else {
            if pool.is_some() || self.innermost.get() == Token::placeholder(false) {
                self.innermost.set(Token::NO_POOL);
            }
            return;
        };
        if self.irregularities.get() != 0 {
            warnings::high_water(hot, self.page_count.get(), self.thread());
            self.tidy_irregularities();
        }
        let boundary = if let Some(pool) = pool { self.boundary_of(pool) } else { None };
        let mut pool = Token::NO_POOL;
        if let Some(boundary) = boundary {
            // Marking it as guarded keeps it open until its boundary is removed here (I8).
            boundary.set(Slot::boundary(boundary.get().enclosing(), true));
            pool = Token(boundary.address());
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
            if innermost.0 != pool.0 && (inner == Inner::Leave || self.is_innermost_guarded()) {
                return Reached::APoolThatStays;
            }
            let Some(top) = self.top() else { return Reached::ItsOwnBoundary };
            let address = if let Some(address) = top.place.get().single_object() {
                top.remove();
                address
            } else {
                match top.place.get().content() {
                    Content::Object { address, .. } => {
                        top.place.set(top.place.get().less_one());
                        address
                    }
                    Content::Hole => {
                        self.remove_hole(top);
                        continue;
                    }
                    Content::Boundary { enclosing, .. } => {
                        top.remove();
                        self.innermost.set(enclosing);
                        if innermost == pool {
                            return Reached::ItsOwnBoundary;
                        }
                        continue;
                    }
                }
            };
            // SAFETY: the slot has just given up one of its references (I8).
            unsafe { OwnedObject::from_address(address) }.release();
        }
    }

    /// The newest used slot, whose page becomes hot.
    #[inline(always)]
    fn top(&self) -> Option<Top> {
        loop {
            let Some(page) = self.hot_page() else { return None };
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
        while let Some(top) = self.top()
            && top.place.get() == Slot::HOLE
        {
            self.remove_hole(top);
        }
        for object in self.take_aside(self.innermost.get()) {
            self.append(object, true);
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
