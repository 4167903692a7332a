//! What other threads can see of a thread that counts without atomics, and its sections.
//!
//! A section takes no lock, runs no user code and does not nest (I4).

use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop};
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::domain::Domain;
use super::slot::Slot;
use crate::platform::flat::{self, FlatCell};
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
        const SPREAD: u32 = 0x9E37_79B9 >> 3;
        #[expect(clippy::cast_possible_truncation, reason = "the low bits tell neighbours apart")]
        &self.slots[((address as u32).wrapping_mul(SPREAD) >> 24) as usize % SLOTS]
    }
}

/// This thread's own record.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct OwnRecord(&'static Record, PhantomData<*const ()>);

/// This thread's record if it has one, and whether its next object is likely to be its own.
///
/// Finding that out means reading the object's header. For a shared object that fetches a cache
/// line which the update must then fetch again. So the guess is: whatever the last one was.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(in crate::object) struct Outlook(*const Record);

/// In the low bit of an outlook, and always if it has no record.
const EXPECTS_SHARED: usize = 1;

per_thread! {
    static OUTLOOK: FlatCell<Outlook> = FlatCell::new(Outlook::NO_RECORD);
}

impl Outlook {
    const NO_RECORD: Self = Self(ptr::without_provenance(EXPECTS_SHARED));

    #[inline(always)]
    pub(in crate::object) fn now() -> Self {
        if barrier::MAY_EXIST {
            read_per_thread!(OUTLOOK, Self::NO_RECORD)
        } else {
            Self::NO_RECORD
        }
    }

    #[inline(always)]
    pub(in crate::object) fn record(self) -> Option<OwnRecord> {
        let record = ptr::with_exposed_provenance::<Record>(self.0.addr() & !EXPECTS_SHARED);
        // SAFETY: without its mark an outlook is null or this thread's record, which is never freed
        // (I4). An `Option` of the transparent `OwnRecord` is such a pointer.
        unsafe { mem::transmute::<*const Record, Option<OwnRecord>>(record) }
    }

    #[inline(always)]
    pub(in crate::object) fn record_if_expecting_own(self) -> Option<OwnRecord> {
        if self.0.addr() & EXPECTS_SHARED != 0 {
            return None;
        }
        // SAFETY: an outlook with no mark is this thread's record, which is never freed (I4).
        Some(OwnRecord(unsafe { flat::borrow(self.0) }, PhantomData))
    }
}

impl OwnRecord {
    /// There is none before the thread first needs one, or if bias is off.
    #[inline(always)]
    pub(crate) fn current() -> Option<Self> {
        Outlook::now().record()
    }

    /// For the registry, which lends a record to one thread at a time.
    pub(super) fn set_current(record: Option<&'static Record>) {
        match record {
            Some(record) => Self(record, PhantomData).expect_shared(false),
            None => OUTLOOK.with(|outlook| outlook.set(Outlook::NO_RECORD)),
        }
    }

    #[inline(always)]
    pub(in crate::object::count) fn expect_shared(self, is_expected: bool) {
        let address = ptr::from_ref(self.0).expose_provenance() | usize::from(is_expected);
        OUTLOOK.with(|outlook| outlook.set(Outlook(ptr::with_exposed_provenance(address))));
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
