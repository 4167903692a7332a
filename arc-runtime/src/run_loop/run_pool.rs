//! The two observers that give a run its pool.

use std::cell::Cell;

use super::observers::{Activity, Observers};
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
    fn push(&self, _: Activity) {
        self.0.set(Some(Pool::push()));
    }

    fn drain(&self, activity: Activity) {
        let mut panics = Panics::default();
        panics.catch(|| self.0.set(None));
        if activity == Activity::BeforeWaiting {
            self.push(activity);
        }
        panics.resume();
    }
}

pub(super) fn install(observers: &Observers) {
    use Activity::{BeforeWaiting, Entry, Exit};
    observers.add_built_in(&[Entry], POOL_PUSH_ORDER, RunPool::push);
    observers.add_built_in(&[BeforeWaiting, Exit], POOL_DRAIN_ORDER, RunPool::drain);
}
