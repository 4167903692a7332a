//! How an object and its weak entry meet: attaching, retaining through the entry, and clearing.
//!
//! An entry is cleared straight after its object's last release, and clearing waits for the entry's
//! lock. So an entry that names an object names allocated memory (I6). A thread with sole access
//! needs no lock and cannot even see a count of zero: its own last release goes straight on to
//! `clear`, and any other thread's revokes first.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::entry::{self, LOCKED, WeakEntry};
use crate::object::count::access::{Counted, Plain, Which};
use crate::object::count::bias::domain::Domain;
use crate::object::count::bias::record::{OwnRecord, Section, WideSection};
use crate::object::count::bias::registry::take_record;
use crate::object::count::hot;
use crate::object::count::strong::Retained;
use crate::object::events;
use crate::object::header::Header;
use crate::object::isa::{DEALLOCATING, WEAKLY_REFERENCED};
use crate::object::side_table::key::Key;
use crate::platform::sync::Backoff;

/// Stands in a header for an entry that only the side table can name.
const WIDE_ENTRY: usize = 1;

pub(in crate::object) type EntryRef<'a> = Counted<'a, WeakEntry>;

impl<'a> Counted<'a> {
    #[inline(always)]
    pub(super) fn weak_entry(self) -> Option<EntryRef<'a>> {
        #[cold]
        fn look_up(header: &Header) -> usize {
            header.class().maker.require_this_copy();
            let key = Key::new(header.address());
            key.lock_overflow().wide_weak_entries[&key]
        }
        let address = match self.load(Which::Stamped, Acquire) >> Domain::BITS {
            0 => return None,
            WIDE_ENTRY => look_up(self.get()),
            address => address,
        };
        // SAFETY: the object holds a reference to the entry that its header names (I6).
        Some(unsafe { Counted::new(WeakEntry::at(address), self.counting()) })
    }

    /// Gives the object its entry and the caller a reference to it, unless the object is dying.
    #[inline(always)]
    pub(super) fn attach_weak_entry(self) -> Option<EntryRef<'a>> {
        if self.isa().has(DEALLOCATING) {
            return None;
        }
        self.get().class().maker.require_this_copy();
        let entry = EntryRef::allocate(self);
        if self.try_attach(entry) {
            return Some(entry);
        }
        // SAFETY: another thread attached its entry first, so nobody has seen ours (I6).
        unsafe { entry::free(entry.get().address()) };
        self.weak_entry().inspect(|winner| winner.add_reference())
    }

    /// Says whether the object had no entry yet.
    #[inline(always)]
    pub(in crate::object) fn try_attach(self, entry: EntryRef) -> bool {
        let address = entry.get().address();
        if address <= usize::MAX >> Domain::BITS {
            self.publish(address)
        } else {
            self.attach_wide_entry(address)
        }
    }

    /// Says whether the header had no entry yet.
    #[inline(always)]
    fn publish(self, name: usize) -> bool {
        let unless_taken =
            |word| if word >> Domain::BITS == 0 { Some(word | name << Domain::BITS) } else { None };
        let access = self.access();
        let is_published = matches!(access.update(Which::Stamped, unless_taken), Ok(_));
        if is_published {
            access.add(Which::Main, WEAKLY_REFERENCED, Relaxed);
        }
        access.end();
        is_published
    }

    #[cold]
    fn attach_wide_entry(self, address: usize) -> bool {
        if let Some(domain) = self.domain_to_wait_for() {
            domain.share();
        }
        let key = Key::new(self.get().address());
        let mut table = key.lock_overflow();
        self.publish(WIDE_ENTRY) && table.wide_weak_entries.insert(key, address).is_none()
    }

    /// Makes every weak reference to the object nil, and detaches its entry.
    ///
    /// # Safety
    /// The caller made the object's last release, and has run no user code since.
    #[inline(always)]
    pub(in crate::object) unsafe fn clear_weak_references(self) {
        let Some(entry) = self.weak_entry() else { return };
        let (address, weak_references) = (entry.get().address(), entry.references() - 1);
        // With no other holder there is nothing to update, and so no revocation.
        let is_last_holder = weak_references == 0 || {
            let unless_locked = |word| if word & LOCKED == 0 { Some(0) } else { None };
            let (access, mut backoff) = (entry.access(), Backoff::new());
            // Only another thread can hold the lock now, so there is no wait inside a section.
            while let Err(_) = access.update(Which::Main, unless_locked) {
                backoff.wait();
            }
            // SAFETY: the object owns a reference to its entry, and is done with it (I6).
            unsafe { entry.is_last_to_leave(access) }
        };
        let header = self.get();
        // SAFETY: the object has given up its own reference to the entry (I6). That is cleared or
        // has no reader, so no other thread can reach the header now (I2).
        let extension = unsafe {
            if is_last_holder {
                entry::free(address);
            }
            let extension = header.extension.get_plain();
            header.extension.set_plain(Domain::of(extension).bits());
            extension
        };
        if extension >> Domain::BITS == WIDE_ENTRY {
            forget_wide_entry(header);
        }
        events::weak_zeroed(header, weak_references);
    }
}

#[cold]
fn forget_wide_entry(header: &Header) {
    let key = Key::new(header.address());
    key.lock_overflow().wide_weak_entries.remove(&key);
}

impl<'a> Plain<'a, WeakEntry> {
    /// Retains the object, unless it has started to die.
    #[inline(always)]
    pub(super) fn retain_target(self) -> Option<&'a Header> {
        let address = self.main();
        if address == 0 {
            return None;
        }
        // SAFETY: clearing comes before the free (I6), and only this thread can clear (I3).
        let object = unsafe { Plain::new(Header::at(address)) };
        object.retain();
        Some(object.get())
    }
}

impl<'a> EntryRef<'a> {
    /// # Safety
    /// The word was read from this entry, which cannot be cleared until the result has been used or
    /// retained.
    #[inline(always)]
    unsafe fn target(self, word: usize) -> Option<Counted<'a>> {
        if word == 0 {
            return None;
        }
        // SAFETY: clearing comes before the free (I6), and the entry is counted as its object is.
        Some(unsafe { Counted::new(Header::at(word), self.counting()) })
    }

    /// Retains the object of an atomic entry, unless it has started to die.
    #[inline(always)]
    pub(super) fn retain_atomic_target(self) -> Option<Counted<'a>> {
        let record = OwnRecord::current();
        if let Some(record) = record
            && let Some(section) = record.enter(self.domain())
        {
            // SAFETY: the section was entered for this entry's domain (I4).
            let Some(retained) = (unsafe { self.retain_target_in(&section) }) else { return None };
            section.end();
            return Some(retained.settle());
        }
        self.retain_shared_target(record)
    }

    /// Retains a live object, if the section covers it.
    #[inline(always)]
    pub(super) fn retain_target_within(self, wide: &WideSection) -> Option<Retained<'a>> {
        let Some(section) = wide.of(self.domain()) else { return None };
        // SAFETY: `of` has found that the section covers this entry's domain (I4).
        unsafe { self.retain_target_in(section) }
    }

    /// # Safety
    /// The section is of the entry's domain.
    #[inline(always)]
    unsafe fn retain_target_in(self, section: &Section) -> Option<Retained<'a>> {
        // SAFETY: another thread revokes before it clears, and so waits for the section, whose
        // domain is the object's too (I4).
        unsafe {
            match self.target(self.get().object.load(Relaxed)) {
                Some(target) => Some(target.retain_in(section)),
                None => None,
            }
        }
    }

    #[inline(always)]
    fn retain_shared_target(self, record: Option<OwnRecord>) -> Option<Counted<'a>> {
        let address = self.get().object.load(Acquire) & !LOCKED;
        if address != 0 && record.is_some_and(|record| record.try_retain_hot(address)) {
            // SAFETY: the object is retained. It is this entry's still, because only this thread
            // fills its slots, and it has filled none since the load (I16).
            return unsafe { self.target(address) };
        }
        self.retain_target_under_lock(record)
    }

    #[inline(never)]
    fn retain_target_under_lock(self, record: Option<OwnRecord>) -> Option<Counted<'a>> {
        self.domain().share();
        let take = |word| (word != 0 && word & LOCKED == 0).then_some(word | LOCKED);
        let mut backoff = Backoff::new();
        let address = loop {
            match self.get().object.update(take) {
                Ok(address) => break address,
                Err(0) => return None,
                Err(_) => backoff.wait(),
            }
        };
        // SAFETY: `clear_weak_references` waits for the lock (I6).
        let retained = unsafe { self.target(address) }.and_then(Counted::try_retain_shared);
        self.get().object.store(address, Release);
        let object = retained?.settle();
        if let Some(record) = record.or_else(take_record) {
            hot::vote(object, record);
        }
        Some(object)
    }
}
