//! Taking a thread's rights away: to one domain, or to all that it has.
//!
//! Every step can be repeated by another thread, so nobody depends on a revoker that has been
//! descheduled or lost in a fork. No lock that strangers need is held meanwhile.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

use super::domain::{Domain, State};
use super::record::{EVERY_DOMAIN, IDLE, OwnRecord, Record};
use super::registry::{self, ISSUING, Mode};
use super::slot::Slot;
use crate::platform::os::{Barrier, barrier};
use crate::platform::report::fatal;
use crate::platform::sync::{Backoff, now};

/// How long a thread leaves a revocation to the one that began it, which saves barriers.
const PATIENCE_WITH_A_REVOKER: Duration = Duration::from_millis(50);

impl Domain {
    /// Returns once every thread updates the domain atomically. That may take a wait for its owner.
    #[inline(always)]
    pub(crate) fn share(self) {
        if !self.is_shared() {
            revoke(self);
        }
    }

    /// Could an update of it, by this thread, have to wait for another?
    #[inline]
    pub(crate) fn is_anothers(self) -> bool {
        let own = OwnRecord::current().map(|record| record.get().id());
        !own.is_some_and(|own| self.is_owned_by(own))
            && !self.is_shared()
            && matches!(self.state(), State::Owned(id) | State::Revoking(id) if Some(id) != own)
    }
}

#[cold]
#[inline(never)]
fn revoke(domain: Domain) {
    let before = domain.transition_to_revoking();
    let (State::Owned(owner) | State::Revoking(owner)) = before else { return };
    // SAFETY: an owner's id is the exposed address of its record, which is never freed (I4).
    let owner: &Record = unsafe { &*ptr::with_exposed_provenance(owner) };
    if let State::Owned(_) = before {
        let is_stamped = |stamp| stamp == domain.bits();
        let bucket = owner.buckets.iter().find(|bucket| is_stamped(bucket.domain.load(Relaxed)));
        bucket.inspect(|bucket| bucket.domain.store(Domain::NONE.bits(), Relaxed));
    } else if domain.is_anothers() {
        let mut backoff = Backoff::new();
        while !backoff.has_waited(PATIENCE_WITH_A_REVOKER) {
            if domain.is_shared() {
                return;
            }
            backoff.wait();
        }
    }
    // Not yet shared, or a third thread would skip the wait.
    wait_out(&[owner], |subject| subject == domain.bits() || subject == EVERY_DOMAIN);
    domain.transition_to_shared();
}

/// Waits until none of the records is in a section that began before the call and whose subject
/// `matters`. Gives the time that the barrier took, if it needed one.
pub(in crate::object::count) fn wait_out(
    records: &[&'static Record],
    matters: impl Fn(usize) -> bool,
) -> Option<Duration> {
    let own = OwnRecord::current().map(|record| record.get().id());
    let mut others = records.iter().filter(|record| Some(record.id()) != own).peekable();
    others.peek()?;
    let registry = registry::lock();
    let running = others.filter_map(|&record| Some((record, registry.thread_with(record)?)));
    let (running, threads): (Vec<_>, Vec<_>) = running.unzip();
    if running.is_empty() || registry.mode == Mode::Off {
        return None;
    }
    ISSUING.fetch_add(1, Relaxed);
    drop(registry);

    let start = now();
    let barrier = barrier::issue(&threads);
    if barrier == Barrier::Refused {
        fatal(
            "the system now refuses every process-wide barrier; call \
             `arc_runtime::bias::disable()` before entering a sandbox, \
             or set ARC_DISABLE_BIAS=yes",
        );
    }
    let time = now() - start;
    ISSUING.fetch_add(usize::MAX, Release);
    let mut registry = registry::lock();
    registry.statistics.barriers += 1;
    registry.statistics.barrier_time += time;
    let is_too_slow = barrier == Barrier::Slow && registry.mode == Mode::On;
    drop(registry);

    for record in running {
        let mut backoff = Backoff::new();
        while matters(record.announcement()) {
            backoff.wait();
        }
    }
    if is_too_slow {
        disable();
    }
    Some(time)
}

/// Ends every domain and closes every slot. No barrier is issued after it returns.
pub(crate) fn disable() {
    let mut registry = registry::lock_decided(false);
    if registry.mode != Mode::Off {
        registry.mode = Mode::Ending;
        let records: Vec<_> = registry.records().collect();
        let slots = || records.iter().flat_map(|record| &record.slots);
        slots().for_each(Slot::transition_to_closed);
        for domain in registry.domains() {
            domain.transition_to_revoking();
        }
        drop(registry);
        wait_out(&records, is_in_a_section);

        registry = registry::lock();
        registry.domains().for_each(Domain::transition_to_shared);
        registry.transition_to_off(slots().all(|slot| slot.object().is_none()));
    }
    drop(registry);
    let mut backoff = Backoff::new();
    while ISSUING.load(Acquire) != 0 {
        backoff.wait();
    }
}

fn is_in_a_section(subject: usize) -> bool {
    subject != IDLE
}
