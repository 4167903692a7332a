//! The list of thread records, and the handing out of records and domains.
//!
//! Its lock is held for a few steps at a time, and never over a barrier or a wait, so that a thread
//! that has been descheduled in a section holds up only those who need its objects.

use std::cell::Cell;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

use super::budget::Budget;
use super::domain::{DOMAINS, Domain};
use super::record::{Bucket, OwnRecord, Record};
use crate::platform::lock::{Guard, locks};
use crate::platform::os::{self, ThreadId, barrier, loader};
use crate::platform::sync::{Word, global};
use crate::platform::thread::{Layer, ThreadState, cached};
use crate::platform::{fork, switches};

/// It moves one way, and may go from the first straight to the last.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::object::count) enum Mode {
    Undecided,
    On,
    /// No domain or slot is handed out, but threads may still be in sections.
    Ending,
    Off,
}

pub(in crate::object::count) struct Registry {
    pub(in crate::object::count) mode: Mode,
    /// Each record, and the thread that has it now.
    members: Vec<(&'static Record, Option<ThreadId>)>,
    spare_records: Vec<&'static Record>,
    pub(in crate::object::count) budget: Budget,
    pub(in crate::object::count) statistics: Statistics,
}

/// What bias and hot counts have cost the process so far.
///
/// ```
/// assert_eq!(arc_runtime::bias::statistics().barriers, 0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Process-wide barriers issued.
    pub barriers: usize,
    /// The time that those took.
    pub barrier_time: Duration,
    /// Domain ids taken, of 65,535. After the last, new domains count with plain atomics.
    pub domains: usize,
    /// Per-thread records made. They are reused, so this is the most threads that had one at once.
    pub thread_records: usize,
    /// How often an object has become hot, so that threads count it each by themselves.
    pub promotions: usize,
}

locks! {
    static REGISTRY: [Registry; 1] = Registry::new(), Registry;
}

global! {
    /// Zero, or once the mode is off, one of the two below.
    static UNBIASED: Word = Word::new(0);
}

/// An object may still be hot, or be biased in another copy of the runtime.
const LOOK_FIRST: usize = 1;
const ALL_PLAIN: usize = 2;

global! {
    /// How many threads have decided on a barrier and not yet finished it.
    pub(super) static ISSUING: Word = Word::new(0);
}

/// May an atomic count be updated without a look at its header first?
#[inline(always)]
pub(in crate::object::count) fn are_all_counts_plain() -> bool {
    !barrier::MAY_EXIST || UNBIASED.load(Acquire) == ALL_PLAIN
}

/// Is bias on, or still undecided?
#[inline(always)]
pub(super) fn may_lend_records() -> bool {
    barrier::MAY_EXIST && UNBIASED.peek() == 0
}

pub(in crate::object::count) fn lock() -> Guard<'static, Registry> {
    let mut registry = REGISTRY.lock(0);
    if fork::is_new_child() {
        registry.forget_other_threads();
    }
    registry
}

/// Locks it, having decided whether bias is on.
pub(super) fn lock_decided(is_wanted: bool) -> Guard<'static, Registry> {
    let registry = lock();
    if registry.mode != Mode::Undecided {
        return registry;
    }
    drop(registry);
    // Two copies would give the same ids to different owners (I15).
    let is_first_copy = loader::is_first_copy();
    let is_on =
        is_wanted && is_first_copy && !switches::get().disable_bias && barrier::is_available();
    if is_on {
        os::around_fork(None, None, Some(in_child_of_fork));
    }
    let mut registry = lock();
    match registry.mode {
        Mode::Undecided if is_on => registry.mode = Mode::On,
        Mode::Undecided => registry.transition_to_off(is_first_copy),
        _ => {}
    }
    registry
}

extern "C" fn in_child_of_fork() {
    lock().forget_other_threads();
}

impl Registry {
    const fn new() -> Self {
        Self {
            mode: Mode::Undecided,
            members: Vec::new(),
            spare_records: Vec::new(),
            budget: Budget::new(),
            statistics: Statistics {
                barriers: 0,
                barrier_time: Duration::ZERO,
                domains: 0,
                thread_records: 0,
                promotions: 0,
            },
        }
    }

    pub(in crate::object::count) fn records(&self) -> impl Iterator<Item = &'static Record> {
        self.members.iter().map(|&(record, _)| record)
    }

    pub(super) fn domains(&self) -> impl Iterator<Item = Domain> + use<> {
        (1..=self.statistics.domains).map(Domain::of)
    }

    /// A record changes hands under the lock, which orders the sections of its earlier threads.
    pub(super) fn thread_with(&self, record: &Record) -> Option<ThreadId> {
        self.members[record.index].1
    }

    pub(super) fn transition_to_off(&mut self, are_all_counts_plain: bool) {
        self.mode = Mode::Off;
        UNBIASED.store(if are_all_counts_plain { ALL_PLAIN } else { LOOK_FIRST }, Release);
    }

    fn lend_record(&mut self) -> &'static Record {
        let record = self.spare_records.pop().unwrap_or_else(|| {
            let record = &*Box::leak(Box::new(Record::new(self.members.len())));
            self.members.push((record, None));
            self.statistics.thread_records += 1;
            record
        });
        self.members[record.index].1 = Some(barrier::this_thread());
        record
    }

    /// They are gone, perhaps from inside a section, so their records are not lent again.
    fn forget_other_threads(&mut self) {
        let own = OwnRecord::current().map(|record| record.get().index);
        for (record, thread) in &mut self.members {
            *thread = (Some(record.index) == own).then(barrier::this_thread);
        }
        ISSUING.store(0, Relaxed);
    }

    /// Gives the bucket a domain, unless none is to be had.
    pub(super) fn assign_domain(&mut self, owner: OwnRecord, bucket: &Bucket) -> Domain {
        if self.mode != Mode::On || self.statistics.domains == DOMAINS - 1 {
            bucket.penalty.store(usize::MAX, Relaxed);
            return Domain::NONE;
        }
        self.statistics.domains += 1;
        let domain = Domain::of(self.statistics.domains);
        domain.transition_to_owned(ptr::from_ref(owner.get()).expose_provenance());
        let taken = bucket.domains_taken.fetch_add(1, Relaxed);
        bucket.penalty.store((1 << (2 * taken.min(31))) - 1, Relaxed);
        bucket.domain.store(domain.bits(), Relaxed);
        domain
    }
}

/// A thread's hold on its record.
#[derive(Default)]
struct Lease(Cell<Option<&'static Record>>);

cached!(Lease);

impl ThreadState for Lease {
    const LAYER: Layer = Layer::Bias;
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(record) = self.0.get() {
            OwnRecord::set_current(None);
            let mut registry = lock();
            registry.members[record.index].1 = None;
            registry.spare_records.push(record);
        }
    }
}

/// This thread's record, which it is given now if it has none, unless bias is off.
#[inline(always)]
pub(in crate::object) fn take_record() -> Option<OwnRecord> {
    #[cold]
    fn take() -> Option<OwnRecord> {
        let lease = Lease::current();
        if lease.0.get().is_none() {
            let mut registry = lock_decided(true);
            lease.0.set((registry.mode == Mode::On).then(|| registry.lend_record()));
        }
        OwnRecord::set_current(lease.0.get());
        OwnRecord::current()
    }
    match OwnRecord::current() {
        None if may_lend_records() => take(),
        record => record,
    }
}

pub(crate) fn is_enabled() -> bool {
    lock_decided(true).mode == Mode::On
}

pub(crate) fn statistics() -> Statistics {
    lock().statistics
}

#[cfg(all(test, target_os = "linux", target_pointer_width = "64", not(any(arc_loom, miri))))]
mod tests {
    use super::*;

    /// No other test gets as far as the last id, so a registry of its own may take that.
    #[test]
    fn no_domain_follows_the_last_id() {
        let mut registry = Registry { mode: Mode::On, ..Registry::new() };
        registry.statistics.domains = DOMAINS - 2;
        let (record, before) = (registry.lend_record(), OwnRecord::current().map(OwnRecord::get));
        OwnRecord::set_current(Some(record));
        let owner = OwnRecord::current().unwrap();
        OwnRecord::set_current(before);
        let assigned = [0, 1].map(|index| registry.assign_domain(owner, &record.buckets[index]));
        assert_eq!(assigned.map(Domain::bits), [DOMAINS - 1, Domain::NONE.bits()]);
        assert_eq!(registry.statistics.domains, DOMAINS - 1);
    }
}
