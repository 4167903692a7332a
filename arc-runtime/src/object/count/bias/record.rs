//! What other threads can see of a thread that counts without atomics, and its sections.
//!
//! A section takes no lock, runs no user code and does not nest (I4).

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::domain::Domain;
use super::slot::Slot;
use crate::platform::flat::FlatCell;
use crate::platform::os::barrier;
use crate::platform::sync::{Word, light_fence, limit, per_thread, read_per_thread, repeat};

/// Classes are hashed to this many domains per thread.
pub(super) const CLASS_BUCKETS: usize = limit(256, 2);
const SLOTS: usize = limit(256, 1);

// Any other announcement is a domain, or the address of a hot object.
pub(super) const IDLE: usize = 0;
pub(super) const EVERY_DOMAIN: usize = usize::MAX;

/// Never freed. A thread that ends leaves it, with its domains and slots, to the next new thread.
#[repr(C, align(128))]
pub(crate) struct Record {
    announcement: Word,
    /// Its place in the registry.
    pub(super) index: usize,
    pub(super) buckets: [Bucket; CLASS_BUCKETS],
    pub(super) slots: [Slot; SLOTS],
}

pub(super) struct Bucket {
    /// Stamped on new objects. A revoker resets it.
    pub(super) domain: Word,
    /// How many more objects are born shared before the bucket gets another domain.
    pub(super) penalty: Word,
    pub(super) domains_taken: Word,
}

impl Record {
    pub(super) fn new(index: usize) -> Self {
        let buckets = repeat![
            Bucket { domain: Word::new(0), penalty: Word::new(0), domains_taken: Word::new(0) };
            CLASS_BUCKETS
        ];
        Self { announcement: Word::new(IDLE), index, buckets, slots: repeat![Slot::new(); SLOTS] }
    }

    #[inline(always)]
    pub(super) fn id(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    pub(super) fn announcement(&self) -> usize {
        self.announcement.load(Acquire)
    }

    /// The one slot that could hold the object. The golden ratio spreads neighbours evenly.
    #[inline(always)]
    pub(in crate::object::count) fn slot(&self, address: usize) -> &Slot {
        const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15 >> 3;
        &self.slots[((address as u64).wrapping_mul(SPREAD) >> 56) as usize % SLOTS]
    }
}

/// This thread's own record.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct OwnRecord(&'static Record, PhantomData<*const ()>);

per_thread! {
    static CURRENT: FlatCell<Option<OwnRecord>> = FlatCell::new(None);
}

per_thread! {
    /// The same, unless the last object that this thread had to ask about was shared.
    static IF_EXPECTING_OWN: FlatCell<Option<OwnRecord>> = FlatCell::new(None);
}

impl OwnRecord {
    /// There is none before the thread first needs one, or if bias is off.
    #[inline(always)]
    pub(crate) fn current() -> Option<Self> {
        if barrier::MAY_EXIST { read_per_thread!(CURRENT, None) } else { None }
    }

    /// The record, if the next object is likely to be this thread's own. Finding out means reading
    /// its header, and for a shared object that fetches a cache line which the update must then
    /// fetch again.
    #[inline(always)]
    pub(in crate::object::count) fn if_expecting_own() -> Option<Self> {
        if barrier::MAY_EXIST { read_per_thread!(IF_EXPECTING_OWN, None) } else { None }
    }

    #[inline(always)]
    pub(in crate::object::count) fn expect_own(self, is_expected: bool) {
        IF_EXPECTING_OWN.with(|record| record.set(if is_expected { Some(self) } else { None }));
    }

    /// For the registry, which lends a record to one thread at a time.
    pub(super) fn set_current(record: Option<&'static Record>) {
        let record = record.map(|record| Self(record, PhantomData));
        CURRENT.with(|current| current.set(record));
        IF_EXPECTING_OWN.with(|expecting| expecting.set(record));
    }

    #[inline(always)]
    pub(in crate::object::count) fn get(self) -> &'static Record {
        self.0
    }

    #[inline(always)]
    fn announce(self, subject: usize) -> Section {
        self.0.announcement.store(subject, Release);
        light_fence();
        Section(self)
    }

    /// Gives a section if this thread owns the domain.
    #[inline(always)]
    pub(crate) fn enter(self, domain: Domain) -> Option<Section> {
        let section = self.announce(domain.bits());
        if domain.is_owned_by(self.0.id()) {
            return Some(section);
        }
        section.end();
        None
    }

    /// The same, but the section also holds up the revokers of this thread's other domains.
    #[inline(always)]
    pub(crate) fn enter_widely(self, domain: Domain) -> Option<WideSection> {
        if !domain.is_owned_by(self.0.id()) {
            return None;
        }
        let section = WideSection(self.announce(EVERY_DOMAIN));
        if domain.is_owned_by(self.0.id()) { Some(section) } else { None }
    }

    /// Changes this thread's share of the object's count by one, if it has a share and that stays
    /// in range. The object is not touched, so the address may dangle. It is even and not zero.
    #[inline(always)]
    pub(in crate::object::count) fn try_add_hot(self, address: usize, delta: usize) -> bool {
        let slot = self.0.slot(address);
        let section = self.announce(address);
        let is_added = slot.is_open_for(address) && slot.try_add(delta);
        section.end();
        is_added
    }
}

/// While it lasts, no other thread updates the words of the domain that it was entered for.
pub(crate) struct Section(OwnRecord);

impl Section {
    /// The plain half of an update. It has release ordering, because a thread that finds itself
    /// the sole holder of an object frees it without revoking.
    #[inline(always)]
    #[expect(clippy::unused_self, reason = "the section is the witness")]
    pub(in crate::object::count) fn store(&self, word: &Word, value: usize) {
        word.store(value, Release);
    }

    /// The same as a drop, which a debug build would make several calls of.
    #[inline(always)]
    pub(crate) fn end(self) {
        ManuallyDrop::new(self).withdraw();
    }

    #[inline(always)]
    fn withdraw(&self) {
        self.0.0.announcement.store(IDLE, Release);
    }
}

impl Drop for Section {
    #[inline(always)]
    fn drop(&mut self) {
        self.withdraw();
    }
}

/// A section in every domain of this thread, to read a field and retain its value in one.
pub struct WideSection(Section);

impl WideSection {
    #[inline(always)]
    pub(in crate::object) fn of(&self, domain: Domain) -> Option<&Section> {
        if domain.is_owned_by(self.0.0.0.id()) { Some(&self.0) } else { None }
    }
}
