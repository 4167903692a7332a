//! How an object and its weak entry meet: attaching, retaining through the entry, and clearing.
//!
//! An entry is cleared straight after its object's last release, and clearing waits for the entry's
//! lock. So an entry that names an object names allocated memory (I6). A thread with sole access
//! needs no lock and cannot even see a count of zero: its own last release goes straight on to
//! `clear`, and any other thread's revokes first.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::entry::{self, EntryCount, EntryRef, LOCKED, WeakEntry};
use crate::object::count::access::{Counted, CountedAs, MAIN, Plain, STAMPED, Shareable};
use crate::object::count::bias::domain::Domain;
use crate::object::count::bias::record::{Outlook, OwnRecord, WideSection};
use crate::object::count::bias::registry::take_record;
use crate::object::count::hot;
use crate::object::count::update::{Access, with_access};
use crate::object::events;
use crate::object::header::Header;
use crate::object::isa::{DEALLOCATING, Isa, WEAKLY_REFERENCED};
use crate::object::reference::OwnedObject;
use crate::object::side_table::key::Key;
use crate::platform::sync::Backoff;

/// Stands in a header for an entry that only the side table can name.
const WIDE_ENTRY: usize = 1;

impl<'a, const IS_ATOMIC: bool> CountedAs<'a, IS_ATOMIC> {
    #[inline(always)]
    pub(super) fn weak_entry(self) -> Option<EntryRef<'a, IS_ATOMIC>> {
        #[cold]
        fn look_up(header: &Header) -> usize {
            header.class().maker.require_this_copy();
            let key = Key::new(header.address());
            key.lock_overflow().wide_weak_entries[&key]
        }
        let address = match self.load::<STAMPED>(Acquire) >> Domain::BITS {
            0 => return None,
            WIDE_ENTRY => look_up(self.get()),
            address => address,
        };
        // SAFETY: the object holds a reference to the entry that its header names, which is counted
        // as it is (I6).
        Some(unsafe { EntryRef::new(address as *const WeakEntry) })
    }

    /// Gives the object its entry and the caller a reference to it, unless the object is dying.
    #[inline(never)]
    pub(super) extern "C" fn attach_weak_entry(self) -> Option<EntryRef<'a, IS_ATOMIC>> {
        if Isa(self.load::<MAIN>(Relaxed)).has(DEALLOCATING) {
            return None;
        }
        self.get().class().maker.require_this_copy();
        // SAFETY: the entry is made for this object, and is seen only if it is attached. If another
        // thread has attached one first, nobody has seen ours (I6).
        unsafe {
            let entry = EntryRef::allocate(self.address(), self.domain());
            if self.try_attach(entry) {
                return Some(entry);
            }
            entry::free(entry.address());
        }
        self.share_the_winners_entry()
    }

    #[cold]
    #[inline(never)]
    extern "C" fn share_the_winners_entry(self) -> Option<EntryRef<'a, IS_ATOMIC>> {
        self.weak_entry().inspect(|winner| winner.add_reference())
    }

    /// Says whether the object had no entry yet.
    ///
    /// # Safety
    /// The entry is of the object's domain, and names it or nothing. If the object takes it, the
    /// caller gives up a reference to it.
    #[inline(always)]
    pub(in crate::object) unsafe fn try_attach(self, entry: EntryRef<IS_ATOMIC>) -> bool {
        let address = entry.address();
        // SAFETY: the caller vouches for the entry, which a wide name finds in the side table (I6).
        unsafe {
            if address <= const { usize::MAX >> Domain::BITS } {
                self.try_name(address)
            } else {
                remember_wide_entry(self.counted(), address, || self.try_name(WIDE_ENTRY))
            }
        }
    }

    /// # Safety
    /// The name leads to an entry of the object's domain, which names it or nothing. If the object
    /// takes it, the caller gives up a reference to it.
    #[inline(always)]
    unsafe fn try_name(self, name: usize) -> bool {
        with_access!(self, |access| {
            let Ok(_) = access.update::<STAMPED>(
                #[inline(always)]
                |word| {
                    if word >> Domain::BITS == 0 { Some(word | name << Domain::BITS) } else { None }
                },
            ) else {
                access.end();
                return false;
            };
            access.add::<MAIN, WEAKLY_REFERENCED>();
            access.end();
            true
        })
    }

    /// Makes every weak reference to the object nil, and detaches its entry.
    ///
    /// # Safety
    /// The caller made the last release of this weakly referenced object, and has run no user code
    /// since.
    #[inline(never)]
    pub(in crate::object) unsafe fn clear_weak_references(self) {
        let header = self.get();
        // SAFETY: only an owner uses this word, and none is left (I2). The entry that it names is
        // counted as the object is, and the object's reference to it passes on (I6).
        let (entry, count) = unsafe {
            let extension = header.extension.get_plain();
            header.extension.set_plain(Domain::of(extension).bits());
            let name = extension >> Domain::BITS;
            let address = if name == WIDE_ENTRY { forget_wide_entry(header) } else { name };
            let entry = EntryRef::<IS_ATOMIC>::new(address as *const WeakEntry);
            (entry, EntryCount::new(entry))
        };
        if events::ARE_WATCHED {
            let others = entry.references() - 1;
            count.clear();
            events::weak_zeroed(header, others);
        } else {
            count.clear();
        }
    }
}

#[cold]
fn remember_wide_entry(object: Counted, address: usize, publish: impl FnOnce() -> bool) -> bool {
    if let Some(domain) = object.domain_to_wait_for() {
        domain.share();
    }
    let key = Key::new(object.get().address());
    let mut table = key.lock_overflow();
    publish() && table.wide_weak_entries.insert(key, address).is_none()
}

#[cold]
fn forget_wide_entry(header: &Header) -> usize {
    let key = Key::new(header.address());
    key.lock_overflow().wide_weak_entries.remove(&key).expect("a wide entry is in the table")
}

impl Plain<'_, WeakEntry> {
    /// Retains the object, unless it has started to die.
    #[inline(always)]
    pub(super) fn retain_target(self) -> Option<OwnedObject> {
        let address = self.load::<MAIN>(Relaxed);
        if address == 0 {
            return None;
        }
        // SAFETY: clearing comes before the free (I6), and only this thread can clear (I3). The
        // result takes the retain.
        unsafe {
            Plain::new(address as *const Header).retain();
            Some(OwnedObject::at(address))
        }
    }
}

/// Retains the object of the entry that `read_field` gives, if it is hot on this thread.
///
/// Another thread may store over the field and free the entry, so the entry is never read. The
/// object is guessed, and is the right one if the field names its entry while it is alive.
#[inline(always)]
pub(crate) fn retain_hot_target(
    record: OwnRecord,
    read_field: impl Fn() -> usize,
) -> Option<OwnedObject> {
    let address = record.guess_for(read_field()).peek();
    let is_the_fields = || {
        // SAFETY: the test runs only while a slot proves that the object is alive (I16).
        let entry = unsafe { Header::at(address) }.extension.load(Acquire) >> Domain::BITS;
        entry != WIDE_ENTRY && entry == read_field()
    };
    if address == 0 || !record.try_retain_hot_if(address, is_the_fields) {
        return None;
    }
    // SAFETY: the slot has made a count for us (I2).
    Some(unsafe { OwnedObject::at(address) })
}

impl Shareable<'_, WeakEntry> {
    /// Retains the object, unless it has started to die.
    #[inline(always)]
    pub(super) fn retain_target(self) -> Option<OwnedObject> {
        let address = self.get().object.load(Acquire);
        if address == 0 {
            return None;
        }
        let outlook = Outlook::now();
        if let Some(record) = outlook.record()
            && let Some(section) = record.enter(self.domain())
        {
            // SAFETY: the domain is ours still, so no other thread has locked or cleared the entry,
            // and one that is about to waits for the section. This one loads nothing under the lock.
            // That domain is the object's too (I4, I6). The result takes the retain.
            unsafe {
                let retained = Shareable::new(address as *const Header).retain_in(&section);
                section.end();
                retained.settle();
                return Some(OwnedObject::at(address));
            }
        }
        std::hint::cold_path();
        // SAFETY: the address is from the load above, and entering a section fills no slot (I16).
        unsafe { self.retain_unowned_target(address & !LOCKED, outlook) }
    }

    /// # Safety
    /// This thread has loaded the address from the entry, and has filled no slot since.
    #[inline(never)]
    unsafe extern "C" fn retain_unowned_target(
        self,
        address: usize,
        outlook: Outlook,
    ) -> Option<OwnedObject> {
        if let Some(record) = outlook.record()
            && record.try_retain_hot(address)
        {
            record.guess_for(self.address()).store(address, Relaxed);
            // SAFETY: the slot has made a count for us (I2). A hot object is this entry's still, because
            // only this thread fills its slots, and it has filled none since the load (I16).
            return Some(unsafe { OwnedObject::at(address) });
        }
        self.retain_target_under_lock()
    }

    /// Retains a live object, if the section covers it.
    #[inline(always)]
    pub(super) fn retain_target_within(self, section: &WideSection) -> Option<OwnedObject> {
        let address = self.get().object.peek();
        if address == 0 || !section.covers(self.domain()) {
            return None;
        }
        // SAFETY: the domain is ours still, so no other thread has cleared the entry, and one that is
        // about to waits for the section (I4, I6). The result takes the retain.
        unsafe {
            let is_retained = Shareable::new(address as *const Header).try_retain_within(section);
            if is_retained { Some(OwnedObject::at(address)) } else { None }
        }
    }

    #[inline(never)]
    extern "C" fn retain_target_under_lock(self) -> Option<OwnedObject> {
        self.domain().share();
        let (word, mut backoff) = (&self.get().object, Backoff::new());
        let address = loop {
            let address = word.load(Acquire);
            if address == 0 {
                return None;
            } else if address & LOCKED != 0 {
                backoff.wait();
            } else if word.compare_and_swap(address, address | LOCKED) == address {
                break address;
            }
        };
        // SAFETY: `clear_weak_references` waits for the lock, and comes before the free (I6).
        let retained = unsafe { Shareable::new(address as *const Header) }.try_retain_shared();
        word.store(address, Release);
        let Some(retained) = retained else { return None };
        let object = retained.settle();
        if let Some(record) = take_record() {
            hot::vote(object, record);
        }
        // SAFETY: `try_retain_shared` has made a count for us (I2).
        Some(unsafe { OwnedObject::at(address) })
    }
}
