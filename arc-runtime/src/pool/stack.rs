//! The thread's stack of pending releases, and how it grows. `drain` has how it shrinks.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::panic::Location;

use super::page::Page;
use super::slot::{Content, Slot, Token};
use super::warnings;
use crate::object::events::{self, Event};
use crate::object::raw::RawObject;
use crate::platform::late_exit::at_thread_exit_again;
use crate::platform::report::fatal;
use crate::platform::switches;

/// Where an autorelease was asked for; `None` for code that is not Rust.
pub(crate) type CallSite = Option<&'static Location<'static>>;

pub(super) struct Stack {
    pub(super) hot: Cell<Option<Page>>,
    /// Each boundary links to the pool around it, so the open pools form a chain from here.
    pub(super) innermost: Cell<Token>,
    /// Where the placeholder's boundary went, once there was a page to write it on.
    first_boundary: Cell<Token>,
    /// A +0 result that has been offered and not yet claimed.
    pub(super) parked: Cell<Option<RawObject>>,
    /// The one claim that may take it.
    #[cfg(feature = "objc-abi")]
    pub(super) claimant: Cell<usize>,
    /// Holes, entries set aside, and standing reasons for a pop to take the slow path.
    pub(super) irregularities: Cell<usize>,
    /// Entries for a pool that is not the innermost, by its token, until it is again.
    pub(super) aside: ManuallyDrop<RefCell<BTreeMap<usize, Vec<RawObject>>>>,
    pub(super) page_count: Cell<usize>,
    pub(super) will_drain_at_exit: Cell<bool>,
    pub(super) is_exiting: Cell<bool>,
}

thread_local! {
    static STACK: Stack = const {
        Stack {
            hot: Cell::new(None),
            innermost: Cell::new(Token::NO_POOL),
            first_boundary: Cell::new(Token::NO_POOL),
            parked: Cell::new(None),
            #[cfg(feature = "objc-abi")]
            claimant: Cell::new(0),
            irregularities: Cell::new(0),
            aside: ManuallyDrop::new(RefCell::new(BTreeMap::new())),
            page_count: Cell::new(0),
            will_drain_at_exit: Cell::new(false),
            is_exiting: Cell::new(false),
        }
    };
}

/// This thread's stack. It is not `Sync`, so the reference cannot leave the thread.
#[inline(always)]
pub(super) fn current() -> &'static Stack {
    // SAFETY: it has no destructor, so it lasts for as long as the thread runs any code (I8).
    unsafe { &*STACK.with(std::ptr::from_ref) }
}

/// Opens a pool that is ended by token.
#[inline]
pub(crate) fn push() -> Token {
    current().push(false)
}

/// Ends a pool and the unguarded pools inside it. A bad token aborts.
#[inline]
pub(crate) fn pop(token: Token) {
    current().pop_by_token(token);
}

#[inline(always)]
pub(crate) fn has_pool() -> bool {
    current().has_pool()
}

/// Hands a reference to the current pool, or to the end of the thread if there is none.
///
/// # Safety
/// The caller gives up a reference that it owns, to an object that may be counted on this thread.
#[inline(always)]
pub(crate) unsafe fn autorelease(object: RawObject, site: CallSite) {
    // SAFETY: passed on from the caller (I2).
    unsafe {
        if !object.is_tagged() {
            events::object(Event::Autorelease, object);
            current().add(object, site);
        }
    }
}

/// Can an autorelease still be honoured? Not with no pool at the very end of a thread.
#[inline(always)]
pub(crate) fn accepts_entries() -> bool {
    let stack = current();
    stack.has_pool() || stack.drain_at_exit()
}

impl Stack {
    pub(super) fn thread(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    #[inline(always)]
    pub(super) fn has_pool(&self) -> bool {
        self.innermost.get() != Token::NO_POOL
    }

    #[inline(always)]
    pub(super) fn hot_page(&self) -> Option<Page> {
        self.hot.get().map(Page::checked)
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
        events::pool(Event::Push);
        self.flush_parked();
        let token = match self.hot_page() {
            // SAFETY: the page has room (I8).
            Some(page) if !page.is_full() => unsafe {
                page.push(Slot::boundary(self.innermost.get(), is_guarded))
            },
            None if !self.has_pool() => Token::placeholder(is_guarded),
            _ => self.push_on_next_page(is_guarded),
        };
        self.innermost.set(token);
        token
    }

    #[cold]
    fn push_on_next_page(&self, is_guarded: bool) -> Token {
        let page = self.next_page();
        // SAFETY: the page has room (I8).
        unsafe { page.push(Slot::boundary(self.innermost.get(), is_guarded)) }
    }

    /// # Safety
    /// The caller gives up a reference to a heap object that may be counted on this thread.
    #[inline(always)]
    unsafe fn add(&self, object: RawObject, site: CallSite) {
        self.flush_parked();
        if !self.has_pool() {
            // SAFETY: the caller still holds the object (I2).
            unsafe { warnings::missing_pool(object, site) };
            self.drain_at_exit();
        }
        self.append(Slot::object(object, false));
    }

    /// Gives an entry to one pool, innermost or not, on behalf of a borrow from that pool.
    ///
    /// # Safety
    /// As for [`autorelease`], and the pool is open.
    #[inline(always)]
    pub(super) unsafe fn lend(&self, token: Token, object: RawObject) {
        if object.is_tagged() {
            return;
        }
        // SAFETY: the caller still holds the object (I2).
        unsafe { events::object(Event::Autorelease, object) };
        self.flush_parked();
        let pool = self.resolve(token);
        if pool == self.innermost.get() {
            self.append(Slot::object(object, true));
        } else {
            self.set_aside(pool, object);
        }
    }

    #[cold]
    fn set_aside(&self, pool: Token, object: RawObject) {
        self.aside.borrow_mut().entry(pool.0).or_default().push(object);
        self.irregularities.update(|count| count + 1);
    }

    pub(super) fn take_aside(&self, pool: Token) -> Vec<RawObject> {
        let objects = self.aside.borrow_mut().remove(&pool.0).unwrap_or_default();
        self.irregularities.update(|count| count - objects.len());
        if self.aside.borrow().is_empty() {
            // An emptied map keeps its root, and nothing ever drops this one.
            self.aside.take();
        }
        objects
    }

    #[inline(always)]
    pub(super) fn append(&self, entry: Slot) {
        let page = match self.hot_page() {
            Some(page) => {
                // SAFETY: the top slot is a used one (I8).
                unsafe {
                    if let Some(top) = page.top()
                        && let Some(merged) = top.read().merged_with(entry)
                    {
                        return top.write(merged);
                    }
                }
                if page.is_full() { self.next_page() } else { page }
            }
            None => self.next_page(),
        };
        // SAFETY: the page has room (I8).
        unsafe { page.push(entry) };
    }

    /// Moves an unclaimed result into the pool that was current when it was offered.
    #[inline(always)]
    pub(super) fn flush_parked(&self) {
        #[cold]
        fn flush(stack: &Stack) {
            if let Some(object) = stack.parked.take() {
                // SAFETY: the slot owned a reference to a heap object of this thread (I8).
                unsafe { autorelease(object, None) }
            }
        }
        if self.parked.get().is_some() {
            flush(self);
        }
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
            // SAFETY: the page is empty (I8).
            self.innermost.set(unsafe { first_page.push(Slot(self.innermost.get().0)) });
        }
        if !self.is_exiting.get() {
            self.drain_at_exit();
            if switches::get().print_high_water {
                self.irregularities.update(|count| count + 1);
            }
        }
    }

    /// Says whether the stack will be drained when the thread ends.
    #[inline]
    pub(super) fn drain_at_exit(&self) -> bool {
        /// A thread-local destructor runs once, and a later one of the user's may autorelease
        /// again.
        #[cold]
        fn register() -> bool {
            at_thread_exit_again!(|| current().finish_thread())
        }
        if !self.will_drain_at_exit.get() {
            self.will_drain_at_exit.set(register());
        }
        self.will_drain_at_exit.get()
    }

    /// The pool around an open one, and whether the open one is guarded.
    ///
    /// # Safety
    /// The token is in the chain of open pools.
    pub(super) unsafe fn read_boundary(token: Token) -> (Token, bool) {
        let slot = if token.is_placeholder() {
            Slot(token.0)
        } else {
            // SAFETY: an open pool's boundary is a used slot (I8).
            unsafe { token.slot().read() }
        };
        match slot.content() {
            Content::Boundary { enclosing, is_guarded } => (enclosing, is_guarded),
            _ => fatal(format_args!("autorelease pool boundary {:#x} is corrupt", token.0)),
        }
    }
}
