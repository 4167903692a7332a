//! A thread's pages, the pools that are open on them, and how they grow. `shrink` has the reverse.
//!
//! Three rules make every `Page`, `Place` and `OpenPool` valid (I8).
//!
//! 1. None leaves this folder, and none outlasts the call that found it, but for the links in the
//!    pages, `hot`, and a pool that is marked as guarded.
//! 2. Nothing here drops an object, reports an event or takes a closure, so no other call starts
//!    meanwhile. What is to be released is returned. As for I9, the global allocator is excepted.
//! 3. A page is freed only by `Page::free`, whose caller shows that its own call is done with it.

mod copy;
mod high_water;
mod open;
mod out_of_order;
mod page;
mod shrink;
mod slot;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

pub(crate) use self::copy::{PageSnapshot, Pending};
pub(super) use self::open::Closing;
pub(super) use self::out_of_order::Debts;
use self::page::Page;
pub(super) use self::shrink::{Drain, Popped, Step};
pub(super) use self::slot::Entry;
use self::slot::Slot;
pub(crate) use self::slot::Token;
use crate::platform::flat::FlatCell;
use crate::platform::report::fatal;
use crate::platform::switches;

#[derive(Default)]
pub(super) struct Pages {
    hot: FlatCell<Option<Page>>,
    /// Each boundary links to the pool around it, so the open pools form a chain from here.
    innermost: FlatCell<Token>,
    /// Where the placeholder's boundary went, once there was a page to write it on.
    first_boundary: Cell<Token>,
    /// Holes, entries set aside, and standing reasons for a pop to take the slow path.
    irregularities: Cell<usize>,
    /// Entries for a pool that is not the innermost, by its token, until it is again.
    aside: RefCell<BTreeMap<usize, Vec<Entry>>>,
    count: Cell<usize>,
    is_exiting: Cell<bool>,
}

impl Pages {
    pub(super) fn thread(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    #[inline(always)]
    pub(super) fn has_pool(&self) -> bool {
        self.innermost.get().0 != Token::NO_POOL.0
    }

    #[inline(always)]
    fn hot_page(&self) -> Option<Page> {
        match self.hot.get() {
            Some(page) => Some(page.checked()),
            None => None,
        }
    }

    /// Every page, cold first.
    fn all(&self) -> impl Iterator<Item = Page> {
        self.hot.get().and_then(|hot| hot.backwards().last()).into_iter().flat_map(Page::onwards)
    }

    /// The name that the chain of open pools now has for a token.
    #[inline(always)]
    fn resolve(&self, token: Token) -> Token {
        if token.is_placeholder() && self.hot.get().is_some() {
            self.first_boundary.get()
        } else {
            token
        }
    }

    #[inline(always)]
    pub(super) fn push(&self, is_guarded: bool) -> Token {
        let token = match self.hot_page() {
            Some(page) => page.try_push(Slot::boundary(self.innermost.get(), is_guarded)),
            None if self.has_pool() => None,
            None => Some(Token::placeholder(is_guarded)),
        };
        let token = match token {
            Some(token) => token,
            None => self.push_boundary_on_next_page(is_guarded),
        };
        self.innermost.set(token);
        token
    }

    #[cold]
    fn push_boundary_on_next_page(&self, is_guarded: bool) -> Token {
        // The first page gives a placeholder a new token, so that is read afterwards.
        let page = self.next_page();
        push_with_room(page, Slot::boundary(self.innermost.get(), is_guarded))
    }

    /// Gives an entry to one open pool, innermost or not, on behalf of a borrow from that pool.
    #[inline(always)]
    pub(super) fn lend(&self, token: Token, entry: Entry) {
        let pool = self.resolve(token);
        if pool.0 == self.innermost.get().0 {
            self.append(entry, true);
        } else {
            self.set_aside(pool, entry);
        }
    }

    #[cold]
    fn set_aside(&self, pool: Token, entry: Entry) {
        self.aside.borrow_mut().entry(pool.0).or_default().push(entry);
        self.irregularities.update(|count| count + 1);
    }

    fn take_aside(&self, pool: Token) -> Vec<Entry> {
        let entries = self.aside.borrow_mut().remove(&pool.0).unwrap_or_default();
        self.irregularities.update(|count| count - entries.len());
        entries
    }

    #[inline(always)]
    pub(super) fn append(&self, entry: Entry, is_lent: bool) {
        let slot = Slot::object(entry, is_lent);
        if let Some(page) = self.hot.get() {
            if let Some(top) = page.checked().top()
                && let Some(merged) = top.place.get().merged_with(slot)
            {
                return top.place.set(merged);
            }
            if let Some(_) = page.try_push(slot) {
                return;
            }
        }
        push_with_room(self.next_page(), slot);
    }

    /// Makes hot a page with room: the spare, or a new one.
    #[cold]
    #[inline(never)]
    fn next_page(&self) -> Page {
        let parent = self.hot.get();
        let page = parent.and_then(Page::child).unwrap_or_else(|| Page::new(parent, self));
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
