//! Callbacks at fixed points of a run.
//!
//! They fire by order value and then by age, and may add or remove observers meanwhile.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::rc::{Rc, Weak};

use super::activity::Activity;
use super::run_pool::RunPool;

/// An observer from [`RunLoop::observe`](super::RunLoop::observe). Dropping this leaves it there.
///
/// ```
/// use arc_runtime::run_loop::{Activity, RunLoop};
///
/// let run_loop = RunLoop::current();
/// let once = run_loop.observe(&[Activity::BeforeWaiting], 0, |_, observer| observer.remove());
/// run_loop.post(|| {});
/// run_loop.run();
/// assert!(!once.is_active());
/// ```
#[derive(Clone, Debug)]
pub struct Observer {
    observers: Weak<Observers>,
    rank: Rank,
}

impl Observer {
    /// Makes sure that it is not called again. A second call does nothing.
    pub fn remove(&self) {
        if let Some(observers) = self.observers.upgrade() {
            drop(observers.take(self.rank));
        }
    }

    /// Is it still in its loop?
    #[must_use]
    pub fn is_active(&self) -> bool {
        self.observers.upgrade().is_some_and(|observers| {
            observers.lists.iter().any(|list| list.borrow().contains_key(&self.rank))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    order: i64,
    id: u64,
}

type Callback = Rc<dyn Fn(&RunPool, Activity)>;

struct Entry {
    is_built_in: bool,
    callback: Callback,
}

#[derive(Default)]
pub(super) struct Observers {
    /// One for each bit that an activity may be.
    lists: [RefCell<BTreeMap<Rank, Entry>>; u8::BITS as usize],
    next_id: Cell<u64>,
}

impl Observers {
    fn list(&self, activity: Activity) -> &RefCell<BTreeMap<Rank, Entry>> {
        &self.lists[(activity as u8).trailing_zeros() as usize]
    }

    fn new_rank(&self, order: i64) -> Rank {
        Rank { order, id: self.next_id.replace(self.next_id.get() + 1) }
    }

    fn insert(&self, activities: &[Activity], rank: Rank, is_built_in: bool, callback: &Callback) {
        for &activity in activities {
            let entry = Entry { is_built_in, callback: Rc::clone(callback) };
            self.list(activity).borrow_mut().insert(rank, entry);
        }
    }

    /// Unlike a user's observer, it is also called by a run nested inside itself.
    pub(super) fn add_built_in(
        &self,
        activities: &[Activity],
        order: i64,
        callback: impl Fn(&RunPool, Activity) + 'static,
    ) {
        self.insert(activities, self.new_rank(order), true, &(Rc::new(callback) as Callback));
    }

    pub(super) fn add(
        self: &Rc<Self>,
        activities: &[Activity],
        order: i64,
        callback: impl FnMut(Activity, &Observer) + 'static,
    ) -> Observer {
        let observer = Observer { observers: Rc::downgrade(self), rank: self.new_rank(order) };
        let (itself, callback) = (observer.clone(), RefCell::new(callback));
        let unless_running: Callback = Rc::new(move |_, activity| {
            if let Ok(mut callback) = callback.try_borrow_mut() {
                callback(activity, &itself);
            }
        });
        self.insert(activities, observer.rank, false, &unless_running);
        observer
    }

    fn take(&self, rank: Rank) -> Option<Entry> {
        // The entries share one closure, so keeping any one of them keeps it.
        self.lists
            .iter()
            .filter_map(|list| list.borrow_mut().remove(&rank))
            .reduce(|first, _| first)
    }

    /// Leaves the built-in observers.
    pub(super) fn take_all(&self) -> Vec<impl Sized> {
        let mut taken = Vec::new();
        for list in &self.lists {
            taken.extend(list.borrow_mut().extract_if(.., |_, entry| !entry.is_built_in));
        }
        taken
    }

    #[inline]
    pub(super) fn notify(&self, activity: Activity, pool: &RunPool) {
        if !self.list(activity).borrow().is_empty() {
            self.call_each(activity, pool);
        }
    }

    /// Observers added meanwhile wait for the next time.
    fn call_each(&self, activity: Activity, pool: &RunPool) {
        let first_new_id = self.next_id.get();
        let mut start = Unbounded;
        loop {
            // A callback may have changed the list, so the place in it is found again.
            let list = self.list(activity).borrow();
            let mut rest = list.range((start, Unbounded));
            let Some((&rank, entry)) = rest.find(|(rank, _)| rank.id < first_new_id) else {
                return;
            };
            start = Excluded(rank);
            let callback = Rc::clone(&entry.callback);
            drop(list);
            callback(pool, activity);
        }
    }
}
