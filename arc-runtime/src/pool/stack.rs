//! A thread's pending releases: its pages, and the result that may be parked beside them.
//!
//! Events are reported, and a parked result joins its pool, before the pages change. `drain` has
//! how pools end.

use std::cell::Cell;
use std::num::NonZero;

use super::pages::{Entry, Pages, Token};
use super::warnings::{self, CallSite};
use crate::object::events::{self, Kind};
use crate::object::reference::OwnedObject;

#[derive(Default)]
pub(super) struct Stack {
    pub(super) pages: Pages,
    /// A +0 result that has been offered and not yet claimed.
    pub(super) parked: Cell<Option<OwnedObject>>,
    /// The one claim that may take it. It is `None` exactly when nothing is parked.
    pub(super) claimant: Cell<Option<NonZero<usize>>>,
    /// Of the thread's destructors.
    pub(super) last_round_with_a_pool: Cell<Option<u8>>,
}

impl Stack {
    #[inline(always)]
    pub(super) fn push(&self, is_guarded: bool) -> Token {
        events::pool(Kind::Push);
        self.flush_parked();
        self.pages.push(is_guarded)
    }

    /// Hands a reference to the innermost pool, or to the end of the thread if there is none.
    #[inline(always)]
    pub(super) fn add(&self, object: OwnedObject, site: CallSite) {
        let Some(entry) = Entry::new(object) else { return };
        self.receive(&entry);
        if !self.pages.has_pool() {
            warnings::missing_pool(entry.object(), site);
        }
        self.pages.append(entry, false);
    }

    /// Gives an entry to one open pool, innermost or not, on behalf of a borrow from that pool.
    #[inline(always)]
    pub(super) fn lend(&self, token: Token, object: OwnedObject) {
        let Some(entry) = Entry::new(object) else { return };
        self.receive(&entry);
        self.pages.lend(token, entry);
    }

    #[inline(always)]
    fn receive(&self, entry: &Entry) {
        if events::ARE_WATCHED {
            entry.object().report(Kind::Autorelease);
        }
        self.flush_parked();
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
}
