//! What other threads can see of a thread that counts without atomics, and its sections.
//!
//! A section takes no lock, runs no user code and does not nest (I4). So nothing unwinds out of one,
//! and it is ended by hand: a destructor would cost a debug build more than the section does.

use std::marker::PhantomData;
use std::mem;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::domain::Domain;
use super::slot::Slot;
use crate::platform::flat::{self, FlatCell};
use crate::platform::os::barrier;
use crate::platform::sync::{Word, light_fence, limit, per_thread, read_per_thread, repeat};

/// Classes are hashed to this many domains per thread.
pub(super) const CLASS_BUCKETS: usize = limit(256, 2);
const SLOTS: usize = limit(256, 1);
const GUESSES: usize = limit(64, 1);

// Any other announcement is a domain, or the address of a hot object.
pub(super) const IDLE: usize = 0;
pub(super) const EVERY_DOMAIN: usize = usize::MAX;

/// Never freed. A thread that ends leaves it, with its domains and slots, to the next new thread.
#[repr(C, align(128))]
pub(crate) struct Record {
    announcement: Word,
    /// Picks the atomic retains that vote.
    dice: Word,
    /// Its place in the registry.
    pub(super) index: usize,
    pub(super) buckets: [Bucket; CLASS_BUCKETS],
    pub(super) slots: [Slot; SLOTS],
    /// The hot objects that weak entries have led this thread to. They may be out of date.
    guesses: [Word; GUESSES],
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
        let (announcement, dice) = (Word::new(IDLE), Word::new(0));
        let (slots, guesses) = (repeat![Slot::new(); SLOTS], repeat![Word::new(0); GUESSES]);
        Self { announcement, dice, index, buckets, slots, guesses }
    }

    #[inline(always)]
    pub(super) fn id(&self) -> usize {
        &raw const *self as usize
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
pub struct Outlook(*const Record);

/// In the low bit of an outlook, and always if it has no record.
const EXPECTS_SHARED: usize = 1;

per_thread! {
    static OUTLOOK: FlatCell<Outlook> = FlatCell::new(Outlook::NO_RECORD);
}

impl Outlook {
    const NO_RECORD: Self = Self(ptr::without_provenance(EXPECTS_SHARED));

    #[inline(always)]
    pub(crate) fn now() -> Self {
        if barrier::MAY_EXIST {
            read_per_thread!(OUTLOOK, Self::NO_RECORD)
        } else {
            Self::NO_RECORD
        }
    }

    #[inline(always)]
    pub(crate) fn record(self) -> Option<OwnRecord> {
        let record = (self.0 as usize & !EXPECTS_SHARED) as *const Record;
        // SAFETY: without its mark an outlook is null or this thread's record, which is never freed
        // (I4). An `Option` of the transparent `OwnRecord` is such a pointer.
        unsafe { mem::transmute::<*const Record, Option<OwnRecord>>(record) }
    }

    #[inline(always)]
    pub(in crate::object::count) fn expects_shared(self) -> bool {
        self.0 as usize & EXPECTS_SHARED != 0
    }

    #[inline(always)]
    pub(crate) fn record_if_expecting_own(self) -> Option<OwnRecord> {
        if self.expects_shared() {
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

    /// Stores to a word of the domain, if this thread owns that. Then no other thread has written the
    /// word since this one last read it.
    #[inline(always)]
    pub(in crate::object) fn try_store(self, domain: Domain, word: &Word, value: usize) -> bool {
        let section = self.announce(domain.bits());
        if domain.is_owned_by(self.0.id()) {
            section.store(word, value);
            section.end();
            return true;
        }
        std::hint::cold_path();
        section.end();
        false
    }

    /// Gives a section that holds up the revokers of all this thread's domains.
    #[inline(always)]
    pub(in crate::object::count) fn enter_widely(self) -> WideSection {
        WideSection(self.announce(EVERY_DOMAIN))
    }

    /// True for one call in 32. The gaps vary, so that a loop's objects all get their turn.
    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "the dice has 32 bits")]
    pub(in crate::object::count) fn is_time_to_vote(self) -> bool {
        if cfg!(arc_loom) {
            return true;
        }
        let roll = (self.0.dice.peek() as u32).wrapping_add(0x9E37_79B9);
        self.0.dice.store(roll as usize, Relaxed);
        roll < u32::MAX / 32
    }

    /// Where this thread notes the address of the hot object that has this weak entry.
    #[inline(always)]
    pub(in crate::object) fn guess_for(self, entry: usize) -> &'static Word {
        &self.0.guesses[(entry >> 4) % GUESSES]
    }

    /// Retains whatever hot object is at the address, if it passes a test. The test runs in a
    /// section, and only while the object is alive.
    #[inline(always)]
    pub(in crate::object) fn try_retain_hot_if(
        self,
        address: usize,
        test: impl FnOnce() -> bool,
    ) -> bool {
        let slot = self.0.slot(address);
        let section = self.announce(address);
        let is_retained = slot.is_open_for(address) && test() && slot.try_add(1);
        section.end();
        is_retained
    }

    /// Changes this thread's share of the object's count by one, if it has a share and that stays
    /// in range. The object is not touched, so the address may dangle. It is even and not zero.
    #[inline(always)]
    pub(in crate::object::count) fn try_add_hot(self, address: usize, delta: usize) -> bool {
        let slot = self.0.slot(address);
        let section = self.announce(address);
        if slot.is_open_for(address) && slot.try_add(delta) {
            section.end();
            return true;
        }
        // An atomic update follows, beside which a jump is nothing.
        std::hint::cold_path();
        section.end();
        false
    }
}

/// While it lasts, no other thread updates the words of the domain that it was entered for.
#[must_use]
pub(crate) struct Section(OwnRecord);

impl Section {
    /// The plain half of an update. It has release ordering, because a thread that finds itself
    /// the sole holder of an object frees it without revoking.
    #[inline(always)]
    #[expect(clippy::unused_self, reason = "the section is the witness")]
    pub(in crate::object::count) fn store(&self, word: &Word, value: usize) {
        word.store(value, Release);
    }

    /// Adds with wrapping, and gives the new value.
    #[inline(always)]
    pub(in crate::object::count) fn add<const DELTA: usize>(&self, word: &Word) -> usize {
        let new = word.peek().wrapping_add(DELTA);
        self.store(word, new);
        new
    }

    #[inline(always)]
    pub(crate) fn end(self) {
        self.0.0.announcement.store(IDLE, Release);
    }
}

/// A section in every domain of this thread, to read a field and retain its value in one.
#[must_use]
pub struct WideSection(Section);

impl WideSection {
    #[inline(always)]
    pub(in crate::object) fn covers(&self, domain: Domain) -> bool {
        domain.is_owned_by(self.0.0.0.id())
    }

    /// Stores to a word of the domain, if the section covers that.
    #[inline(always)]
    pub(in crate::object::count) fn try_store(
        &self,
        domain: Domain,
        word: &Word,
        value: usize,
    ) -> bool {
        if !self.covers(domain) {
            return false;
        }
        self.0.store(word, value);
        true
    }

    #[inline(always)]
    pub(in crate::object::count) fn end(self) {
        self.0.end();
    }
}
