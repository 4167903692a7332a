//! The side table of objects' own locks: `synchronized!` and `objc_sync_enter`.
//!
//! A lock is recursive, and takes room only while it is held. Each stripe has a quick slot for one
//! object, which costs one atomic update. Any other holder, and any waiter, is in the stripe's table
//! and counts in its `crowd`. A thread writes its own side and then reads the other, so the two
//! never both have one object.
//!
//! These locks guard nothing of the runtime's, and user code runs under them.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::key::Key;
use crate::platform::lock::{Padded, STRIPES, locks};
use crate::platform::os;
use crate::platform::sync::{per_thread, read_per_thread};

/// Names a thread. It is never zero, and unlike an address is not reused.
pub(crate) type Holder = usize;

struct Stripe {
    /// The address of the object that is locked here, or zero.
    quick: AtomicUsize,
    holder: AtomicUsize,
    /// The holder's copy of `quick`, since a load of that is slow just after its atomic update.
    held: AtomicUsize,
    /// How many more times the holder has entered. Only it uses this.
    nesting: AtomicUsize,
    crowd: AtomicUsize,
}

struct Table {
    /// Each address's holder and nesting.
    held: BTreeMap<usize, (Holder, usize)>,
    /// Oldest first, with the address that each wants.
    waiting: Vec<(usize, Arc<Bell>)>,
}

/// What one waiter sleeps on. Parking would use up an `unpark` that the program meant for itself.
#[derive(Default)]
struct Bell {
    has_rung: Mutex<bool>,
    rings: Condvar,
}

impl Bell {
    fn ring(&self) {
        *self.has_rung.lock().unwrap_or_else(PoisonError::into_inner) = true;
        self.rings.notify_one();
    }

    fn wait(&self, limit: Duration) {
        let has_rung = self.has_rung.lock().unwrap_or_else(PoisonError::into_inner);
        let woken = self.rings.wait_timeout_while(has_rung, limit, |has_rung| !*has_rung);
        *woken.unwrap_or_else(PoisonError::into_inner).0 = false;
    }
}

static SLOTS: [Padded<Stripe>; STRIPES] = [const {
    Padded(Stripe {
        quick: AtomicUsize::new(0),
        holder: AtomicUsize::new(0),
        held: AtomicUsize::new(0),
        nesting: AtomicUsize::new(0),
        crowd: AtomicUsize::new(0),
    })
}; STRIPES];

locks! {
    static TABLES: [Table; STRIPES] =
        Table { held: BTreeMap::new(), waiting: Vec::new() }, Attachments;
}

per_thread! {
    static THIS_THREAD: Cell<Holder> = Cell::new(0);
}

#[inline(always)]
pub(crate) fn this_thread() -> Holder {
    match read_per_thread!(THIS_THREAD, 0) {
        0 => name_this_thread(),
        holder => holder,
    }
}

#[cold]
fn name_this_thread() -> Holder {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    static HANDLES_FORKS: AtomicBool = AtomicBool::new(false);
    if !HANDLES_FORKS.swap(true, Relaxed) {
        os::around_fork(None, None, Some(free_the_locks_of_other_threads));
    }
    let holder = NEXT.fetch_add(1, Relaxed);
    let _ = THIS_THREAD.try_with(|this| this.set(holder));
    holder
}

/// The lock of the object at an address, which stays alive while it is held.
#[derive(Clone, Copy)]
pub(crate) struct ObjectLock {
    address: usize,
    index: usize,
}

impl ObjectLock {
    #[inline(always)]
    pub(crate) fn of(address: usize) -> Self {
        Self { address, index: Key::new(address).stripe() }
    }

    #[inline(always)]
    fn stripe(self) -> &'static Stripe {
        &SLOTS[self.index].0
    }

    #[inline(always)]
    fn is_in_quick_slot_of(self, holder: Holder) -> bool {
        let stripe = self.stripe();
        stripe.holder.load(Relaxed) == holder && stripe.held.load(Relaxed) == self.address
    }

    #[inline]
    pub(crate) fn enter(self, holder: Holder) {
        let stripe = self.stripe();
        if self.is_in_quick_slot_of(holder) {
            return stripe.nesting.store(stripe.nesting.load(Relaxed) + 1, Relaxed);
        }
        if stripe.quick.compare_exchange(0, self.address, SeqCst, Relaxed).is_ok() {
            if stripe.crowd.load(SeqCst) == 0 {
                stripe.held.store(self.address, Relaxed);
                return stripe.holder.store(holder, Relaxed);
            }
            self.free_quick_slot();
        }
        self.enter_by_table(holder);
    }

    /// Says whether the holder had the lock.
    #[inline]
    pub(crate) fn exit(self, holder: Holder) -> bool {
        if !self.is_in_quick_slot_of(holder) {
            return self.exit_by_table(holder);
        }
        match self.stripe().nesting.load(Relaxed) {
            0 => self.free_quick_slot(),
            nesting => self.stripe().nesting.store(nesting - 1, Relaxed),
        }
        true
    }

    /// With no fence here it may miss a waiter that is just arriving, so waiters sleep with a limit.
    #[inline(always)]
    fn free_quick_slot(self) {
        let stripe = self.stripe();
        stripe.holder.store(0, Relaxed);
        stripe.quick.store(0, Release);
        if stripe.crowd.load(Relaxed) != 0 {
            self.wake_a_waiter();
        }
    }

    #[cold]
    fn wake_a_waiter(self) {
        let table = TABLES.lock(self.index);
        let waiter = table.waiting.iter().find(|(address, _)| *address == self.address).cloned();
        drop(table);
        if let Some((_, bell)) = waiter {
            bell.ring();
        }
    }

    #[cold]
    fn enter_by_table(self, holder: Holder) {
        const FIRST_SLEEP: Duration = Duration::from_micros(200);
        const LONGEST_SLEEP: Duration = Duration::from_secs(1);
        let stripe = self.stripe();
        let mut table = TABLES.lock(self.index);
        if let Some((_, nesting)) =
            table.held.get_mut(&self.address).filter(|held| held.0 == holder)
        {
            *nesting += 1;
            return;
        }
        stripe.crowd.fetch_add(1, SeqCst);
        let is_taken = |table: &Table| {
            table.held.contains_key(&self.address) || stripe.quick.load(SeqCst) == self.address
        };
        if is_taken(&table) {
            let (bell, mut sleep) = (Arc::new(Bell::default()), FIRST_SLEEP);
            table.waiting.push((self.address, Arc::clone(&bell)));
            while is_taken(&table) {
                drop(table);
                bell.wait(sleep);
                sleep = LONGEST_SLEEP.min(sleep * 2);
                table = TABLES.lock(self.index);
            }
            table.waiting.retain(|(_, other)| !Arc::ptr_eq(other, &bell));
        }
        table.held.insert(self.address, (holder, 0));
    }

    #[cold]
    fn exit_by_table(self, holder: Holder) -> bool {
        let mut table = TABLES.lock(self.index);
        match table.held.get_mut(&self.address).filter(|held| held.0 == holder) {
            None => return false,
            Some((_, 0)) => {
                table.held.remove(&self.address);
                let others = self.stripe().crowd.fetch_sub(1, SeqCst) - 1;
                drop(table);
                if others != 0 {
                    self.wake_a_waiter();
                }
            }
            Some((_, nesting)) => *nesting -= 1,
        }
        true
    }
}

/// Frees every lock that a thread holds, as it ends.
#[cfg(feature = "objc-abi")]
pub(crate) fn abandon(holder: Holder) {
    for (index, Padded(stripe)) in SLOTS.iter().enumerate() {
        let mut addresses = vec![stripe.quick.load(Relaxed)];
        if stripe.crowd.load(Relaxed) != 0 {
            addresses.extend(TABLES.lock(index).held.keys());
        }
        for address in addresses.into_iter().filter(|address| *address != 0) {
            while ObjectLock::of(address).exit(holder) {}
        }
    }
}

/// In the child of a fork, where those threads do not exist.
extern "C" fn free_the_locks_of_other_threads() {
    let survivor = this_thread();
    for (index, Padded(stripe)) in SLOTS.iter().enumerate() {
        if stripe.quick.load(Relaxed) != 0 && stripe.holder.load(Relaxed) != survivor {
            for word in [&stripe.quick, &stripe.holder, &stripe.nesting] {
                word.store(0, Relaxed);
            }
        }
        if stripe.crowd.load(Relaxed) != 0 {
            let mut table = TABLES.lock(index);
            table.held.retain(|_, (holder, _)| *holder == survivor);
            table.waiting.clear();
            stripe.crowd.store(table.held.len(), Relaxed);
        }
    }
}

#[cfg(all(test, not(arc_loom)))]
mod tests {
    use super::*;

    #[test]
    fn a_lock_that_is_held_in_the_table_is_not_taken_by_the_quick_slot() {
        let is_free = AtomicBool::new(false);
        let lock = ObjectLock::of(std::ptr::from_ref(&is_free).addr());
        lock.enter_by_table(this_thread());
        std::thread::scope(|scope| {
            let rival = scope.spawn(|| {
                lock.enter(this_thread());
                is_free.load(SeqCst) & lock.exit(this_thread())
            });
            std::thread::sleep(Duration::from_millis(50));
            is_free.store(true, SeqCst);
            assert!(lock.exit(this_thread()) && rival.join().unwrap());
        });
        assert!(!lock.exit(this_thread()));
        // A waiter that stayed listed would be woken in place of each later one.
        let table = TABLES.lock(lock.index);
        assert!(table.waiting.iter().all(|(address, _)| *address != lock.address));
    }
}
