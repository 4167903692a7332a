//! Biased counting: the thread that made an object updates it with plain loads and stores.
//!
//! A *domain* is a batch of one class's objects from one thread. Its state moves one way: the
//! owner's record, then `REVOKING`, then `SHARED`. The owner works inside a *section*: it announces
//! itself, then checks that the domain is still its own. Any other thread first revokes the domain:
//! it changes the state, then waits for the announcement to go. A process-wide barrier stands in
//! for the fence that the owner skips, so at least one of the two sees the other.

mod policy;
mod record;
mod registry;

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub(in crate::object) use policy::domain_for_new_object;
use record::Record;
pub(in crate::object) use registry::{after_fork, before_fork, wait_for_readers};
pub(crate) use registry::{disable, is_enabled, statistics};

use crate::platform::sync::{Word, global, light_fence, limit, repeat};

const DOMAIN_BITS: u32 = 16;
const DOMAINS: usize = limit(1 << DOMAIN_BITS, 4);

// Any other state is the address of the owner's record.
const SHARED: usize = 0;
const REVOKING: usize = 1;

// Any other announcement is a domain, or the address of a weak entry.
const IDLE: usize = 0;
const EVERY_DOMAIN: usize = usize::MAX;

global! {
    static STATES: [Word; DOMAINS] = repeat![Word::new(SHARED); DOMAINS];
}

global! {
    /// Non-zero while threads may read weak entries under an announcement alone.
    static ANNOUNCED_READS: Word = Word::new(0);
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Domain(usize);

impl Domain {
    pub(crate) const BITS: u32 = DOMAIN_BITS;
    /// Never has an owner.
    pub(crate) const SHARED: Self = Self(0);

    /// Reads the stamp in the low bits of a word.
    #[inline(always)]
    pub(crate) fn of(word: usize) -> Self {
        Self(word & ((1 << DOMAIN_BITS) - 1))
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> usize {
        self.0
    }

    #[inline(always)]
    fn state(self) -> &'static Word {
        &STATES[self.0]
    }
}

/// While it lasts, a revoker waits. It takes no lock, runs no user code and does not nest (I4).
pub(crate) struct Section(&'static Record);

impl Section {
    #[inline(always)]
    fn announce(record: &'static Record, subject: usize) -> Self {
        record.announcement.store(subject, Release);
        light_fence();
        Self(record)
    }

    #[inline(always)]
    fn owns(&self, domain: Domain) -> bool {
        domain.state().load(Relaxed) == self.0.id()
    }
}

impl Drop for Section {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.announcement.store(IDLE, Release);
    }
}

/// Gives a section if this thread owns the domain that is stamped in the word's low bits. Otherwise
/// that domain is shared from now on. `lock_bit` is the word's, if it is a lock, and zero if not.
#[inline(always)]
pub(in crate::object) fn enter(stamped: &Word, lock_bit: usize) -> Option<Section> {
    let domain = Domain::of(stamped.load(Acquire));
    if domain == Domain::SHARED {
        return None;
    }
    let record = record::current();
    if domain.state().load(Relaxed) == record.id() {
        let section = Section::announce(record, domain.0);
        if section.owns(domain) {
            return Some(section);
        }
    }
    share(stamped, domain, lock_bit);
    None
}

/// Revokes the domain if need be, and wipes the stamp. Later updates then follow their first load
/// at once, which under contention is what keeps the cache line from being taken in between.
#[cold]
#[inline(never)]
fn share(stamped: &Word, domain: Domain, lock_bit: usize) {
    if domain.state().load(Acquire) != SHARED {
        registry::revoke(domain);
    }
    // While a lock is held, only its holder writes the word.
    let can_wipe = |word| word & lock_bit == 0 && Domain::of(word) == domain;
    let _ = stamped.update(|word| can_wipe(word).then_some(word & !domain.bits()));
}

/// A section that covers every domain of this thread, to read a field and retain its value in one.
pub struct WideSection(Section);

impl WideSection {
    /// Gives a section if this thread owns the domain, and revokes nothing.
    #[inline(always)]
    pub(crate) fn enter(domain: Domain) -> Option<Self> {
        let record = record::current();
        if domain.state().load(Relaxed) != record.id() {
            return None;
        }
        Some(Self(Section::announce(record, EVERY_DOMAIN))).filter(|section| section.owns(domain))
    }

    #[inline(always)]
    pub(in crate::object) fn owns(&self, domain: Domain) -> bool {
        self.0.owns(domain)
    }
}

/// Announces a read of a weak entry, which [`wait_for_readers`] then waits out.
#[inline(always)]
pub(in crate::object) fn announce_read(entry_address: usize) -> Option<Section> {
    let section = Section::announce(record::own()?, entry_address);
    (ANNOUNCED_READS.load(Relaxed) != 0).then_some(section)
}
