//! Ending pools: in order, out of order, by token, and with the thread.
//!
//! A release runs user code, which may do anything to the stack. So the stack is whole before each
//! release, and nothing read from it earlier is trusted afterwards.

use super::page::Page;
use super::slot::{Content, Slot, Token};
use super::stack::Stack;
use super::warnings;
use crate::object::events::{self, Event};
use crate::object::raw::RawObject;
use crate::platform::panics::Panics;
use crate::platform::report::fatal;

/// What a drain does with pools that are still open inside the one that ends.
#[derive(Clone, Copy, PartialEq)]
enum Inner {
    Leave,
    /// Guarded ones are left all the same, since borrows rest on them.
    EndUnguarded,
}

impl Stack {
    /// # Safety
    /// The token is a guard's, which is ending on the thread that made it.
    #[inline(always)]
    pub(super) unsafe fn pop_guarded(&self, token: Token) {
        events::pool(Event::Pop);
        if !self.pop_if_empty(token) {
            // SAFETY: nothing else removes a guarded boundary, so the pool is open (I8).
            unsafe { self.close(token, Inner::Leave) }
        }
    }

    #[inline(always)]
    pub(super) fn pop_by_token(&self, token: Token) {
        events::pool(Event::Pop);
        // SAFETY: it is the innermost pool, so it is in the chain (I8).
        let is_unguarded = || !unsafe { Self::read_boundary(token) }.1;
        if !(self.has_pool()
            && token == self.innermost.get()
            && is_unguarded()
            && self.pop_if_empty(token))
        {
            self.check_and_close(token);
        }
    }

    /// The token must be of an open pool.
    #[inline(always)]
    fn pop_if_empty(&self, token: Token) -> bool {
        if self.parked.get().is_some() || self.irregularities.get() != 0 {
            return false;
        }
        let Some(page) = self.hot_page() else {
            self.innermost.set(Token::NO_POOL);
            return true;
        };
        let top = token.slot();
        if top.wrapping_add(1) != page.next() || page.child().is_some() && !page.keeps_spare() {
            return false;
        }
        // SAFETY: the top slot is the pool's boundary (I8).
        unsafe {
            self.innermost.set(top.read().enclosing());
            page.remove(top);
        }
        true
    }

    #[inline(never)]
    fn check_and_close(&self, token: Token) {
        self.flush_parked();
        let pool = self.resolve(token);
        // SAFETY: the walk reads only boundaries in the chain, and `close` gets one of them (I8).
        unsafe {
            let is_pool = |pool: &Token| *pool != Token::NO_POOL;
            let mut open =
                std::iter::successors(Some(self.innermost.get()).filter(is_pool), |&pool| {
                    Some(Self::read_boundary(pool).0).filter(is_pool)
                });
            let is_open = open.any(|open| open == pool);
            if is_open && !Self::read_boundary(pool).1 {
                return self.close(pool, Inner::EndUnguarded);
            }
            let placeholder = Token::placeholder(false);
            if !is_open && (token == placeholder || pool == self.resolve(placeholder)) {
                // Apple's runtime takes the bottom of the stack as "drain everything".
                return self.close(Token::NO_POOL, Inner::EndUnguarded);
            }
            // The end of the thread has drained the pool of a late destructor already.
            if is_open || !self.is_exiting.get() {
                fatal(format_args!(
                    "bad autorelease pool token {:#x}: it is not an open pool of this thread \
                     (already popped, from another thread, or never pushed)",
                    token.0
                ));
            }
        }
    }

    /// # Safety
    /// The token is of an open pool, or is `NO_POOL` for the bottom of the stack.
    #[inline(never)]
    unsafe fn close(&self, token: Token, inner: Inner) {
        let mut panics = Panics::default();
        // SAFETY: passed on from the caller (I8).
        unsafe { self.drain(token, inner, &mut panics) };
        self.tidy();
        panics.resume();
    }

    #[inline(always)]
    unsafe fn drain(&self, token: Token, inner: Inner, panics: &mut Panics) {
        self.flush_parked();
        if self.hot.get().is_none() {
            if token != Token::NO_POOL || self.innermost.get() == Token::placeholder(false) {
                self.innermost.set(Token::NO_POOL);
            }
            return;
        }
        if self.irregularities.get() != 0 {
            warnings::high_water(self);
            self.tidy_irregularities();
        }
        let pool = self.resolve(token);
        // SAFETY: the pool stays open until its boundary is removed here, because it is marked as
        // guarded first (I8).
        unsafe {
            if pool != Token::NO_POOL {
                pool.slot().write(Slot::boundary(Self::read_boundary(pool).0, true));
            }
            // After a panic the drain carries on where it was.
            let mut is_buried = None;
            while is_buried.is_none() {
                panics.catch(|| is_buried = Some(self.drain_from_top(pool, inner)));
            }
            if is_buried == Some(true) && pool != Token::NO_POOL {
                release_newest_first(self.dig_out(pool, inner), panics);
            }
        }
    }

    /// Pops slots down to the pool's boundary. Says whether it stopped at a pool that must stay.
    #[inline(always)]
    unsafe fn drain_from_top(&self, pool: Token, inner: Inner) -> bool {
        loop {
            self.flush_parked();
            let innermost = self.innermost.get();
            // SAFETY: `top` gives used slots, whose objects the stack owns (I8).
            unsafe {
                if innermost != pool && (inner == Inner::Leave || Self::read_boundary(innermost).1)
                {
                    return true;
                }
                let Some((page, top)) = self.top() else { return false };
                if let Some(object) = top.read().single_object() {
                    page.remove(top);
                    object.release(None);
                    continue;
                }
                match top.read().content() {
                    Content::Object { object, .. } => {
                        top.write(top.read().less_one());
                        object.release(None);
                    }
                    Content::Hole => self.remove_hole(page, top),
                    Content::Boundary { enclosing, .. } => {
                        page.remove(top);
                        self.innermost.set(enclosing);
                        if innermost == pool {
                            return false;
                        }
                    }
                }
            }
        }
    }

    /// The newest used slot, whose page becomes hot.
    #[inline(always)]
    fn top(&self) -> Option<(Page, *mut Slot)> {
        loop {
            let page = self.hot_page()?;
            if let Some(top) = page.top() {
                return Some((page, top));
            }
            self.hot.set(Some(page.parent()?));
        }
    }

    unsafe fn remove_hole(&self, page: Page, top: *mut Slot) {
        // SAFETY: the caller passes the page's newest slot (I8).
        unsafe { page.remove(top) };
        self.irregularities.update(|count| count - 1);
    }

    /// Replaces a used slot with a hole, and collects the releases that it stood for.
    unsafe fn vacate(&self, slot: *mut Slot, owed: &mut Vec<(RawObject, usize)>) {
        // SAFETY: the caller passes a used slot (I8).
        match unsafe { slot.replace(Slot::HOLE) }.content() {
            Content::Hole => return,
            Content::Object { object, releases, .. } => owed.push((object, releases)),
            Content::Boundary { .. } => {}
        }
        self.irregularities.update(|count| count + 1);
    }

    /// Takes a pool out from under one that is still open, and returns what it owed, oldest first.
    #[cold]
    unsafe fn dig_out(&self, pool: Token, inner: Inner) -> Vec<(RawObject, usize)> {
        let mut owed = Vec::new();
        // SAFETY: the pool is open, and the slots walked are used ones. A page of holes has no
        // boundary, so no token names it, and the next open pool keeps it from being hot (I8).
        unsafe {
            let (enclosing, first_page) = (Self::read_boundary(pool).0, Page::holding(pool));
            let index = pool.slot().offset_from_unsigned(first_page.first_slot());
            self.vacate(pool.slot(), &mut owed);
            let mut next_page = Some(first_page);
            'walk: while let Some(page) = next_page {
                for slot in page.slots_from(if page == first_page { index } else { 0 }) {
                    if let Content::Boundary { is_guarded, .. } = slot.read().content()
                        && (is_guarded || inner == Inner::Leave)
                    {
                        slot.write(Slot::boundary(enclosing, is_guarded));
                        break 'walk;
                    }
                    self.vacate(slot, &mut owed);
                }
                next_page = page.child();
                // The cold page stays, for it is where a placeholder's token points.
                if page.parent().is_some()
                    && page.slots_from(0).all(|slot| matches!(slot.read().content(), Content::Hole))
                {
                    self.irregularities.update(|count| count - page.used());
                    self.free_page(page);
                }
            }
        }
        owed.extend(self.take_aside(pool).into_iter().map(|object| (object, 1)));
        owed
    }

    /// Restores the stack's shape after a pop, and applies the spare-page rule.
    fn tidy(&self) {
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
        // SAFETY: `top` gives the newest used slot (I8).
        unsafe {
            while let Some((page, top)) = self.top()
                && matches!(top.read().content(), Content::Hole)
            {
                self.remove_hole(page, top);
            }
        }
        for object in self.take_aside(self.innermost.get()) {
            self.append(Slot::object(object, true));
        }
    }

    unsafe fn free_page(&self, page: Page) {
        self.page_count.update(|count| count - 1);
        // SAFETY: passed on from the caller (I8).
        unsafe { page.free(self.thread()) }
    }

    /// Releases everything but what a guard that is still open has lent: that guard may sit in a
    /// thread-local that is destroyed later, or may have been leaked with its borrows.
    pub(super) fn finish_thread(&self) {
        if !self.is_exiting.replace(true) {
            self.irregularities.update(|count| count + 1);
        }
        // A panic here would abort; the panic hook has reported it already.
        let mut panics = Panics::default();
        loop {
            let mut owed = Vec::new();
            // SAFETY: the slots walked are used ones, and no borrow rests on those released (I8).
            unsafe {
                self.drain(Token::NO_POOL, Inner::EndUnguarded, &mut panics);
                for slot in self.pages().flat_map(|page| page.slots_from(0)) {
                    if matches!(slot.read().content(), Content::Object { is_lent: false, .. }) {
                        self.vacate(slot, &mut owed);
                    }
                }
                if owed.is_empty() {
                    break;
                }
                release_newest_first(owed, &mut panics);
            }
        }
        self.tidy();
        self.will_drain_at_exit.set(false);
    }

    /// Every page, cold first.
    pub(super) fn pages(&self) -> impl Iterator<Item = Page> {
        self.hot.get().and_then(|hot| hot.backwards().last()).into_iter().flat_map(Page::onwards)
    }
}

unsafe fn release_newest_first(owed: Vec<(RawObject, usize)>, panics: &mut Panics) {
    for (object, releases) in owed.into_iter().rev() {
        for _ in 0..releases {
            // SAFETY: the stack owned these references and has let go of them (I8).
            panics.catch(|| unsafe { object.release(None) });
        }
    }
}
