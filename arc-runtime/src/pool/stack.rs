//! A thread's stack of pending releases, and how it grows. `drain` has how it shrinks.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::page::Page;
use super::slot::{Slot, Token};
use super::warnings::{self, CallSite};
use crate::object::events::{self, Kind};
use crate::object::reference::OwnedObject;
use crate::platform::flat::FlatCell;
use crate::platform::report::fatal;
use crate::platform::switches;

#[derive(Default)]
pub(super) struct Stack {
    pub(super) hot: Cell<Option<Page>>,
    /// Each boundary links to the pool around it, so the open pools form a chain from here.
    pub(super) innermost: FlatCell<Token>,
    /// Where the placeholder's boundary went, once there was a page to write it on.
    first_boundary: Cell<Token>,
    /// A +0 result that has been offered and not yet claimed.
    pub(super) parked: Cell<Option<OwnedObject>>,
    /// The one claim that may take it. It is `None` exactly when nothing is parked.
    pub(super) claimant: Cell<Option<usize>>,
    /// Holes, entries set aside, and standing reasons for a pop to take the slow path.
    pub(super) irregularities: Cell<usize>,
    /// Entries for a pool that is not the innermost, by its token, until it is again.
    pub(super) aside: RefCell<BTreeMap<usize, Vec<OwnedObject>>>,
    pub(super) page_count: Cell<usize>,
    pub(super) is_exiting: Cell<bool>,
    /// Of the thread's destructors.
    pub(super) last_round_with_a_pool: Cell<Option<u8>>,
}

impl Stack {
    pub(super) fn thread(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    #[inline(always)]
    pub(super) fn has_pool(&self) -> bool {
        self.innermost.get().0 != Token::NO_POOL.0
    }

    #[inline(always)]
    pub(super) fn hot_page(&self) -> Option<Page> {
        match self.hot.get() {
            Some(page) => Some(page.checked()),
            None => None,
        }
    }

    /// Every page, cold first.
    pub(super) fn pages(&self) -> impl Iterator<Item = Page> {
        self.hot.get().and_then(|hot| hot.backwards().last()).into_iter().flat_map(Page::onwards)
    }

    /// The name that the chain of open pools now has for a token.
    #[inline(always)]
    pub(super) fn resolve(&self, token: Token) -> Token {
        if token.is_placeholder() && self.hot.get().is_some() {
            self.first_boundary.get()
        } else {
            token
        }
    }

    #[inline(always)]
    pub(super) fn push(&self, is_guarded: bool) -> Token {
        events::pool(Kind::Push);
        self.flush_parked();
        let token = match self.hot_page() {
            Some(page) => page.try_push(Slot::boundary(self.innermost.get(), is_guarded)),
            None if self.has_pool() => None,
            None => Some(Token::placeholder(is_guarded)),
        };
        let token = token.unwrap_or_else(|| self.push_boundary_on_next_page(is_guarded));
        self.innermost.set(token);
        token
    }

    #[cold]
    fn push_boundary_on_next_page(&self, is_guarded: bool) -> Token {
        // The first page gives a placeholder a new token, so that is read afterwards.
        let page = self.next_page();
        push_with_room(page, Slot::boundary(self.innermost.get(), is_guarded))
    }

    /// Hands a reference to the innermost pool, or to the end of the thread if there is none.
    #[inline(always)]
    pub(super) fn add(&self, object: OwnedObject, site: CallSite) {
        let Some(object) = self.receive(object) else { return };
        if !self.has_pool() {
            warnings::missing_pool(object.borrow(), site);
        }
        self.append(object, false);
    }

    /// Gives an entry to one open pool, innermost or not, on behalf of a borrow from that pool.
    #[inline(always)]
    pub(super) fn lend(&self, token: Token, object: OwnedObject) {
        let Some(object) = self.receive(object) else { return };
        let pool = self.resolve(token);
        if pool == self.innermost.get() {
            self.append(object, true);
        } else {
            self.set_aside(pool, object);
        }
    }

    /// Gives the object back unless it is tagged, and so needs no entry.
    #[inline(always)]
    fn receive(&self, object: OwnedObject) -> Option<OwnedObject> {
        if object.borrow().is_tagged() {
            return None;
        }
        object.borrow().report(Kind::Autorelease);
        self.flush_parked();
        Some(object)
    }

    #[cold]
    fn set_aside(&self, pool: Token, object: OwnedObject) {
        self.aside.borrow_mut().entry(pool.0).or_default().push(object);
        self.irregularities.update(|count| count + 1);
    }

    pub(super) fn take_aside(&self, pool: Token) -> Vec<OwnedObject> {
        let objects = self.aside.borrow_mut().remove(&pool.0).unwrap_or_default();
        self.irregularities.update(|count| count - objects.len());
        objects
    }

    #[inline(always)]
    pub(super) fn append(&self, object: OwnedObject, is_lent: bool) {
        let entry = Slot::object(object, is_lent);
        if let Some(page) = self.hot_page() {
            if let Some(top) = page.top()
                && let Some(merged) = top.place.get().merged_with(entry)
            {
                return top.place.set(merged);
            }
            if let Some(_) = page.try_push(entry) {
                return;
            }
        }
        push_with_room(self.next_page(), entry);
    }

    /// Moves an unclaimed result into the pool that was current when it was offered.
    #[inline(always)]
    pub(super) fn flush_parked(&self) {
        #[cold]
        fn flush(stack: &Stack) {
            stack.claimant.set(None);
            if let Some(object) = stack.parked.take() {
                stack.add(object, None);
            }
        }
        if self.has_parked() {
            flush(self);
        }
    }

    /// Only the C interface parks anything.
    #[inline(always)]
    pub(super) fn has_parked(&self) -> bool {
        cfg!(feature = "objc-abi") && self.claimant.get().is_some()
    }

    /// Makes hot a page with room: the spare, or a new one.
    #[cold]
    #[inline(never)]
    fn next_page(&self) -> Page {
        let parent = self.hot.get();
        let page = parent.and_then(Page::child).unwrap_or_else(|| {
            self.page_count.update(|count| count + 1);
            Page::new(parent, self.thread())
        });
        self.hot.set(Some(page));
        if parent.is_none() {
            self.start(page);
        }
        page
    }

    fn start(&self, first_page: Page) {
        self.first_boundary.set(Token(first_page.first_slot().addr()));
        if self.has_pool() {
            self.innermost
                .set(push_with_room(first_page, Slot::of_placeholder(self.innermost.get())));
        }
        if !self.is_exiting.get() && switches::get().print_high_water {
            self.irregularities.update(|count| count + 1);
        }
    }
}

#[cold]
fn push_with_room(page: Page, slot: Slot) -> Token {
    page.try_push(slot).unwrap_or_else(|| fatal("a new autorelease pool page is full"))
}
