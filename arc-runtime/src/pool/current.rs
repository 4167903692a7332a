//! This thread's stack, from its first use to the end of the thread.
//!
//! The end of a thread drains every pool. The end of the process drains no pool that is open, since
//! `atexit` handlers may still use what is in it.

use super::pages::Token;
use super::stack::Stack;
use super::warnings::CallSite;
use crate::object::reference::OwnedObject;
use crate::platform::panics::Panics;
use crate::platform::thread::{Finish, Layer, ThreadState, cached};
use crate::platform::thread_locals::with_thread_locals;

cached!(Stack);

impl ThreadState for Stack {
    const LAYER: Layer = Layer::Pools;

    /// A guard refers to its stack, and a later destructor may yet pop a token that was open now.
    fn finish(&self, round: u8) -> Finish {
        if self.pages.has_pool() {
            self.last_round_with_a_pool.set(Some(round));
        }
        self.drain_for_good();
        let is_needed = self.pages.has_pool() || self.last_round_with_a_pool.get() == Some(round);
        if is_needed { Finish::NotYet } else { Finish::Done }
    }
}

/// Opens a pool that is ended by token.
#[inline]
pub(crate) fn push() -> Token {
    Stack::current().push(false)
}

/// Ends a pool and the unguarded pools inside it. A bad token aborts.
#[inline]
pub(crate) fn pop(token: Token) {
    Stack::current().pop_by_token(token);
}

#[inline(always)]
pub(crate) fn has_pool() -> bool {
    Stack::current().pages.has_pool()
}

/// Hands a reference to the current pool, or to the end of the thread if there is none.
#[inline(always)]
pub(crate) fn autorelease(object: OwnedObject, site: CallSite) {
    let stack = Stack::current();
    if !stack.pages.has_pool() && site.is_some() {
        drain_with_thread_locals();
    }
    stack.add(object, site);
}

/// So that the hooks of what Rust code autoreleased with no pool can still use thread-locals.
#[cold]
fn drain_with_thread_locals() {
    with_thread_locals!(|| {
        let stack = Stack::current();
        if !stack.pages.has_pool() {
            // A panic here would abort; the panic hook has reported it already.
            stack.drain_all(&mut Panics::new());
            stack.pages.tidy();
        }
    });
}
