//! Callbacks at fixed points of a run.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::run_pool::RunPool;

/// A point in a run. `Entry` and `Exit` come once, and the other four on every turn, in the order
/// listed. The values are Core Foundation's.
///
/// ```
/// use std::sync::mpsc::channel;
///
/// use arc_runtime::run_loop::{Activity, RunLoop};
///
/// let (sender, seen) = channel();
/// let run_loop = RunLoop::current();
/// run_loop.observe(&Activity::ALL, 0, move |activity, _| sender.send(activity).unwrap());
/// run_loop.post(|| {});
/// run_loop.run();
/// assert!(seen.try_iter().eq(Activity::ALL));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Activity {
    /// The run begins.
    Entry = 1,
    /// A turn begins.
    BeforeTimers = 2,
    /// Queued jobs are about to run.
    BeforeSources = 4,
    /// The loop is about to wait. If it has work at hand, the wait takes no time.
    BeforeWaiting = 32,
    /// The wait is over. Due timers, ready sources and queued jobs follow.
    AfterWaiting = 64,
    /// The run ends.
    Exit = 128,
}

impl Activity {
    /// Every activity.
    pub const ALL: [Self; 6] = [
        Self::Entry,
        Self::BeforeTimers,
        Self::BeforeSources,
        Self::BeforeWaiting,
        Self::AfterWaiting,
        Self::Exit,
    ];
}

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
            observers.lists.iter().any(|list| position(&list.borrow(), self.rank).is_some())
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
    rank: Rank,
    is_built_in: bool,
    callback: Callback,
}

fn position(list: &[Entry], rank: Rank) -> Option<usize> {
    list.binary_search_by_key(&rank, |entry| entry.rank).ok()
}

#[derive(Default)]
pub(super) struct Observers {
    /// One for each bit that an activity may be, sorted by rank.
    lists: [RefCell<Vec<Entry>>; u8::BITS as usize],
    next_id: Cell<u64>,
}

impl Observers {
    fn list(&self, activity: Activity) -> &RefCell<Vec<Entry>> {
        &self.lists[(activity as u8).trailing_zeros() as usize]
    }

    fn new_rank(&self, order: i64) -> Rank {
        Rank { order, id: self.next_id.replace(self.next_id.get() + 1) }
    }

    fn insert(&self, activities: &[Activity], rank: Rank, is_built_in: bool, callback: &Callback) {
        for &activity in activities {
            let mut list = self.list(activity).borrow_mut();
            if let Err(index) = list.binary_search_by_key(&rank, |entry| entry.rank) {
                list.insert(index, Entry { rank, is_built_in, callback: Rc::clone(callback) });
            }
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
        let mut taken = None;
        for list in &self.lists {
            let mut list = list.borrow_mut();
            if let Some(index) = position(&list, rank) {
                // The entries share one closure, so keeping any one of them keeps it.
                taken = Some(list.remove(index));
            }
        }
        taken
    }

    /// Leaves the built-in observers.
    pub(super) fn take_all(&self) -> Vec<impl Sized> {
        let mut taken = Vec::new();
        for list in &self.lists {
            taken.extend(list.borrow_mut().extract_if(.., |entry| !entry.is_built_in));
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
        let mut last_called = None;
        loop {
            // A callback may have changed the list, so the place in it is found again.
            let list = self.list(activity).borrow();
            let rest = &list[list.partition_point(|entry| Some(entry.rank) <= last_called)..];
            let Some(entry) = rest.iter().find(|entry| entry.rank.id < first_new_id) else {
                return;
            };
            last_called = Some(entry.rank);
            let callback = Rc::clone(&entry.callback);
            drop(list);
            callback(pool, activity);
        }
    }
}
