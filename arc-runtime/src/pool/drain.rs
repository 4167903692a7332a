//! Ending pools: by their guard, by token, and with the thread.
//!
//! The pages give up each reference before it is released here. A release that panics does not stop
//! the drain: the first panic goes on once the pool has ended.

use super::pages::{Closing, Debts, Drain, Popped, Step, Token};
use super::stack::Stack;
use crate::object::events::{self, Kind};
use crate::platform::panics::Panics;

impl Stack {
    #[inline(always)]
    pub(super) fn pop_guarded(&self, pool: Closing) {
        events::pool(Kind::Pop);
        if self.has_parked() {
            std::hint::cold_path();
            self.close_guarded(pool);
        } else if let Popped::NeedsDraining(pool) = self.pages.pop_guarded(pool) {
            self.close_guarded(pool);
        }
    }

    #[inline(never)]
    fn close_guarded(&self, pool: Closing) {
        self.flush_parked();
        self.close(self.pages.drain_guarded(pool));
    }

    /// A bad token aborts.
    #[inline(always)]
    pub(super) fn pop_by_token(&self, token: Token) {
        events::pool(Kind::Pop);
        if self.has_parked() || !self.pages.try_pop(token) {
            self.close_by_token(token);
        }
    }

    #[inline(never)]
    fn close_by_token(&self, token: Token) {
        self.flush_parked();
        self.close(self.pages.drain_by_token(token));
    }

    #[inline(always)]
    fn close(&self, drain: Option<Drain>) {
        let Some(drain) = drain else { return };
        let mut panics = Panics::new();
        self.run(drain, &mut panics);
        self.pages.tidy();
        panics.resume();
    }

    #[inline(always)]
    fn run(&self, mut drain: Drain, panics: &mut Panics) {
        let mut has_stopped = false;
        // After a panic the drain carries on where it was.
        while !has_stopped {
            panics.catch(|| {
                self.release_all(&mut drain);
                has_stopped = true;
            });
        }
        if let Some(debts) = drain.finish() {
            pay(debts, panics);
        }
    }

    /// Out of line, so that the optimiser knows that no release changes the drain.
    #[inline(never)]
    fn release_all(&self, drain: &mut Drain) {
        loop {
            self.flush_parked();
            let Step::Release(object) = drain.step() else { return };
            object.release();
        }
    }

    /// Ends every pool that has no guard, down to the first that has, or else to the bottom.
    pub(super) fn drain_all(&self, panics: &mut Panics) {
        self.flush_parked();
        if let Some(drain) = self.pages.drain_all() {
            self.run(drain, panics);
        }
    }

    /// Releases everything but what a guard that is still open has lent: that guard may sit in a
    /// thread-local that is destroyed later, or may have been leaked with its borrows.
    pub(super) fn drain_for_good(&self) {
        self.pages.begin_exit();
        // A panic here would abort; the panic hook has reported it already.
        let mut panics = Panics::new();
        loop {
            self.drain_all(&mut panics);
            let debts = self.pages.vacate_all_but_lent();
            if debts.is_empty() {
                return self.pages.tidy();
            }
            pay(debts, &mut panics);
        }
    }
}

#[cold]
fn pay(debts: Debts, panics: &mut Panics) {
    for object in debts {
        panics.catch(|| drop(object));
    }
}
