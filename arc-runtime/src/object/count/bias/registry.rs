//! The slow side of bias, under one lock: records, domain ids and revocation.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::record::{self, Bucket, Record};
use super::{ANNOUNCED_READS, DOMAINS, Domain, EVERY_DOMAIN, IDLE, REVOKING, SHARED};
use crate::object::fork;
use crate::platform::lock::{Guard, Lock};
use crate::platform::os::{self, Barrier};
use crate::platform::report::fatal;
use crate::platform::switches;
use crate::platform::sync::{Backoff, global};

struct Registry {
    /// Undecided until first needed.
    enabled: Option<bool>,
    records: Vec<&'static Record>,
    spare_records: Vec<&'static Record>,
    /// Ids are never reused: dead stamps cannot be found, so a reused id would bias them again.
    last_domain: usize,
    barriers: usize,
}

global! {
    static REGISTRY: Lock<Registry> = Lock::new(Registry {
        enabled: None,
        records: Vec::new(),
        spare_records: Vec::new(),
        last_domain: 0,
        barriers: 0,
    });
}

fn lock() -> Guard<'static, Registry> {
    fork::install_handlers();
    REGISTRY.lock()
}

impl Registry {
    fn is_enabled(&mut self) -> bool {
        *self.enabled.get_or_insert_with(|| {
            let enabled = !switches::get().disable_bias && os::has_barrier();
            ANNOUNCED_READS.store(enabled.into(), Relaxed);
            enabled
        })
    }

    /// Waits until no other thread is in a section that began before the call and that `matters`.
    fn wait_out(&mut self, owner: Option<&'static Record>, matters: impl Fn(usize) -> bool) {
        let me = record::current().id();
        let candidates = owner.as_ref().map_or(&self.records[..], std::slice::from_ref);
        // A record changes hands under this lock, which orders its past sections already.
        let mut running = candidates
            .iter()
            .filter(|record| record.id() != me && record.in_use.load(Relaxed) != 0)
            .peekable();
        if running.peek().is_none() {
            return;
        }
        let barrier = os::barrier();
        if barrier == Barrier::Refused {
            fatal(
                "the system now refuses every process-wide barrier; call \
                 `arc_runtime::bias::disable()` before entering a sandbox, \
                 or set ARC_DISABLE_BIAS=yes",
            );
        }
        for record in running {
            let mut backoff = Backoff::default();
            while matters(record.announcement.load(Acquire)) {
                backoff.wait();
            }
        }
        self.barriers += 1;
        if barrier == Barrier::Slow {
            self.disable();
        }
    }

    fn disable(&mut self) {
        if self.enabled.replace(false) != Some(true) {
            return;
        }
        ANNOUNCED_READS.store(0, Relaxed);
        let states = (1..=self.last_domain).map(|id| Domain(id).state());
        for state in states.clone().filter(|state| state.load(Relaxed) != SHARED) {
            state.store(REVOKING, Relaxed);
        }
        self.wait_out(None, |subject| subject != IDLE);
        states.for_each(|state| state.store(SHARED, Release));
    }
}

pub(super) fn lend_record() -> Option<&'static Record> {
    let mut registry = lock();
    if !registry.is_enabled() {
        return None;
    }
    let record = registry.spare_records.pop().unwrap_or_else(|| {
        let record = &*Box::leak(Box::new(Record::new()));
        registry.records.push(record);
        record
    });
    record.in_use.store(1, Relaxed);
    Some(record)
}

pub(super) fn take_back_record(record: &'static Record) {
    let mut registry = lock();
    record.in_use.store(0, Relaxed);
    registry.spare_records.push(record);
}

/// Gives the bucket a domain, unless it has inherited one or none is to be had.
#[cold]
pub(super) fn assign_domain(record: &'static Record, bucket: &Bucket) -> Domain {
    let mut registry = lock();
    let inherited = Domain::of(bucket.domain.load(Relaxed));
    if inherited != Domain::SHARED {
        return inherited;
    }
    if !registry.is_enabled() || registry.last_domain == DOMAINS - 1 {
        bucket.penalty.store(usize::MAX, Relaxed);
        return Domain::SHARED;
    }
    registry.last_domain += 1;
    let domain = Domain(registry.last_domain);
    domain.state().store(ptr::from_ref(record).expose_provenance(), Release);
    let taken = bucket.domains_taken.fetch_add(1, Relaxed);
    bucket.penalty.store((1 << (2 * taken.min(31))) - 1, Relaxed);
    bucket.domain.store(domain.bits(), Relaxed);
    domain
}

#[cold]
#[inline(never)]
pub(super) fn revoke(domain: Domain) {
    let mut registry = lock();
    let state = domain.state().load(Acquire);
    if state == SHARED {
        return;
    }
    // SAFETY: `REVOKING` is never seen under the lock, so this is a record, which is never freed
    // (I4).
    let owner: &Record = unsafe { &*ptr::with_exposed_provenance(state) };
    // Not yet `SHARED`, or a third thread would skip the wait.
    domain.state().store(REVOKING, Relaxed);
    registry.wait_out(Some(owner), |subject| subject == domain.bits() || subject == EVERY_DOMAIN);
    domain.state().store(SHARED, Release);
    if let Some(bucket) =
        owner.buckets.iter().find(|bucket| bucket.domain.load(Relaxed) == domain.bits())
    {
        bucket.domain.store(Domain::SHARED.bits(), Relaxed);
    }
}

/// Waits until every announced read of the weak entry has ended or will see it cleared.
#[cold]
pub(in crate::object) fn wait_for_readers(entry_address: usize) {
    let mut registry = lock();
    if registry.is_enabled() {
        registry.wait_out(None, |subject| subject == entry_address);
    }
}

pub(crate) fn disable() {
    lock().disable();
}

pub(crate) fn is_enabled() -> bool {
    lock().is_enabled()
}

/// Barriers issued, domains made and thread records made.
pub(crate) fn statistics() -> [usize; 3] {
    let registry = lock();
    [registry.barriers, registry.last_domain, registry.records.len()]
}

pub(in crate::object) fn before_fork() {
    std::mem::forget(REGISTRY.lock());
}

/// # Safety
/// This thread called [`before_fork`].
pub(in crate::object) unsafe fn after_fork(in_child: bool) {
    // SAFETY: `before_fork` forgot the guard (I9).
    let registry = unsafe { REGISTRY.resume() };
    if in_child {
        // The other threads are gone, perhaps from inside a section that nobody must wait for.
        let me = record::current().id();
        for record in registry.records.iter().filter(|record| record.id() != me) {
            record.in_use.store(0, Relaxed);
        }
    }
}
