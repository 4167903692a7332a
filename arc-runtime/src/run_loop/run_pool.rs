//! The pool of one run, and the places among the observers where it opens and drains.
//!
//! A drain that panics still leaves the next pool open.

use std::cell::Cell;

use super::activity::Activity;
use crate::platform::panics::Panics;
use crate::pool::guard::Pool;

/// The order of the observer that opens the pool at [`Activity::Entry`].
pub const POOL_PUSH_ORDER: i64 = -2_147_483_647;

/// The order of the observer that drains the pool at [`Activity::BeforeWaiting`] and
/// [`Activity::Exit`].
pub const POOL_DRAIN_ORDER: i64 = 2_147_483_647;

/// Each run has its own, so nested runs nest their pools.
#[derive(Default)]
pub(super) struct RunPool(Cell<Option<Pool>>);

impl RunPool {
    pub(super) fn push(&self, _: Activity) {
        self.0.set(Some(Pool::push()));
    }

    pub(super) fn drain(&self, activity: Activity) {
        let mut panics = Panics::default();
        panics.catch(|| self.0.set(None));
        if activity == Activity::BeforeWaiting {
            self.push(activity);
        }
        panics.resume();
    }
}
