//! What an insertion sweeps out of a weak map, until it can be dropped.
//!
//! The caller of `insert` holds a lock on the map, which a swept value's destructor may want. So
//! the values wait, and each object inserted meanwhile carries a trigger. When one of those dies,
//! its thread drops what waits in the maps that it has inserted into. Dead entries come only from
//! deaths, so that keeps up with them.
//!
//! A thread that has not used a map may not drop its values, which need not be `Send`. If the
//! objects all die on such threads, insertion drops the values after all, rather than leak them.

use std::cell::RefCell;
use std::mem::DropGuard;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

use super::association::AssociationKey;
use super::table::Table;
use crate::handles::object::Object;
use crate::handles::strong::Strong;
use crate::values::block::Block;
use crate::watch;

/// How many triggers may go off on other threads, with none on an inserting one.
const MOST_MISSED_TRIGGERS: usize = 1024;

type Trigger = Block<dyn Fn() + Send + Sync>;

static TRIGGER: AssociationKey<Trigger> = AssociationKey::strong();

thread_local! {
    /// By address.
    static WAITING: RefCell<FxHashMap<usize, Weak<dyn Waiting>>> = RefCell::default();
}

trait Waiting {
    fn drop_values(&self);
}

impl<P> Waiting for Mutex<Vec<P>> {
    fn drop_values(&self) {
        let values = std::mem::take(&mut *lock(self));
        drop(values);
    }
}

fn lock<P>(values: &Mutex<Vec<P>>) -> MutexGuard<'_, Vec<P>> {
    values.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Leftovers<P> {
    pub(crate) values: Option<Arc<Mutex<Vec<P>>>>,
    limit: usize,
}

impl<P> Leftovers<P> {
    pub(super) const fn new() -> Self {
        Self { values: None, limit: 0 }
    }

    /// All that waits, and all that is dead in the table.
    pub(super) fn take_all<T: ?Sized + Object>(&mut self, table: &mut Table<T, P>) -> Vec<P> {
        let mut values = self.take();
        values.append(&mut table.sweep());
        values
    }

    fn take(&mut self) -> Vec<P> {
        self.values.take().map_or_default(|values| std::mem::take(&mut *lock(&values)))
    }
}

impl<P: 'static> Leftovers<P> {
    /// Follows each insertion of an object into the table.
    #[inline]
    pub(super) fn tidy<T: ?Sized + Object>(&mut self, table: &mut Table<T, P>, inserted: &T) {
        if table.is_due_for_sweep() {
            let stored = table.stored_count();
            let dead = table.sweep();
            if std::mem::needs_drop::<P>() && !dead.is_empty() {
                self.add(dead, stored);
            }
        }
        if self.values.is_some() {
            self.drop_after(inserted);
        }
    }

    fn add(&mut self, mut dead: Vec<P>, stored: usize) {
        let mut values = lock(self.values.get_or_insert_default());
        if values.is_empty() {
            // The entries that are there now may all die without a trigger.
            self.limit = stored + MOST_MISSED_TRIGGERS;
        }
        values.append(&mut dead);
    }

    fn drop_after(&mut self, object: &(impl ?Sized + Object)) {
        let is_waiting =
            |values: &&Arc<Mutex<Vec<P>>>| (1..=self.limit).contains(&lock(values).len());
        let Some(values) = self.values.as_ref().filter(is_waiting) else {
            return drop(self.take());
        };
        // A thread that is ending leaves the values to the next insertion.
        let _ = WAITING.try_with(|waiting| {
            let Ok(mut waiting) = waiting.try_borrow_mut() else { return };
            if waiting.len() == waiting.capacity() {
                waiting.retain(|_, values| values.strong_count() > 0);
                let count = waiting.len();
                waiting.reserve(count);
            }
            waiting.insert(Arc::as_ptr(values).addr(), Arc::downgrade(values) as Weak<dyn Waiting>);
            // The borrow disarms a trigger that this replaces, should another thread just have set one.
            if TRIGGER.get(object).is_none() {
                TRIGGER.set(object, Some(new_trigger()));
            }
        });
    }
}

fn new_trigger() -> Strong<Trigger> {
    fn drop_what_waits() {
        let waiting =
            WAITING.try_with(|all| Some(std::mem::take(&mut *all.try_borrow_mut().ok()?)));
        for values in waiting.ok().flatten().into_iter().flat_map(FxHashMap::into_values) {
            values.upgrade().inspect(|values| values.drop_values());
        }
    }
    let make = || {
        let on_drop = DropGuard::new((), |()| drop_what_waits());
        Block::new(move || {
            let _held = &on_drop;
        })
    };
    watch::unwatched(make)
}
