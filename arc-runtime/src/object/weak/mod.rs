//! The weak-entry protocol: attaching an entry, counting it, retaining through it, and clearing it.

pub(crate) mod entry;
pub(crate) mod slab;
#[cfg(feature = "objc-abi")]
pub(crate) mod variable;
pub(crate) mod word;

use std::cell::Cell;
use std::num::NonZero;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use self::entry::{Entry, LOCKED, POPULAR, REFERENCE};
use super::count::access::{Access, Counting};
use super::count::bias::{self, Domain};
use super::count::{self, Retained};
use super::events;
use super::header::Header;
use super::isa::{DEALLOCATING, ONE, WEAKLY_REFERENCED};
use super::raw::RawObject;
use super::side_table::Key;
use crate::platform::report::fatal;
use crate::platform::sync::{Backoff, limit, per_thread};

/// Stands in a header for an entry that only the side table can name.
const WIDE_ENTRY: usize = 1;
/// A popular entry costs a barrier when its object dies, so one is made only after the thread has
/// spent about that long on entry locks.
const LOCKED_LOADS_PER_PROMOTION: usize = limit(8192, 2);

per_thread! {
    static LOCKED_LOADS: Cell<usize> = Cell::new(0);
}

#[inline(always)]
pub(super) unsafe fn target<'a>(object_word: usize) -> Option<&'a Header> {
    // SAFETY: the caller keeps the entry from being cleared, which comes before the free (I6).
    (object_word != 0).then(|| unsafe { Header::at(object_word & !(LOCKED | POPULAR)) })
}

#[inline(always)]
pub(super) unsafe fn entry_of(header: &Header, counting: Counting) -> Option<&'static Entry> {
    #[cold]
    fn look_up(header: &Header) -> usize {
        let key = Key::new(header.address());
        key.lock_table().wide_weak_entries[&key]
    }
    // SAFETY: the object holds a reference to the entry that its header names (I6).
    unsafe {
        match counting.load(&header.extension, Acquire) >> Domain::BITS {
            0 => None,
            WIDE_ENTRY => Some(Entry::at(look_up(header))),
            address => Some(Entry::at(address)),
        }
    }
}

/// Gives the object its entry and the caller a reference to it, unless the object is dying.
#[inline(never)]
pub(super) unsafe fn attach_entry<const IS_ATOMIC: bool>(
    header: &Header,
) -> Option<&'static Entry> {
    let counting = if IS_ATOMIC { Counting::Atomic } else { Counting::Confined };
    if header.snapshot().has(DEALLOCATING) {
        return None;
    }
    let entry = slab::allocate(header.address(), header.domain());
    let publish = move |name: usize| {
        // SAFETY: passed on from the caller (I3).
        let access = unsafe { header.access(counting) };
        let change = |word| (word >> Domain::BITS == 0).then_some(word | name << Domain::BITS);
        access
            .update(&header.extension, change)
            .map(|_| access.add(&header.isa, WEAKLY_REFERENCED, Relaxed))
            .is_ok()
    };
    let fits_header = entry.address().leading_zeros() >= Domain::BITS;
    let attached = if fits_header {
        publish(entry.address())
    } else {
        attach_wide_entry(header, entry, publish)
    };
    if attached {
        return Some(entry);
    }
    // SAFETY: another thread attached its entry first, so nobody has seen ours (I6).
    unsafe {
        slab::free(entry);
        entry_of(header, counting).inspect(|winner| retain_entry(winner, counting))
    }
}

#[cold]
fn attach_wide_entry(header: &Header, entry: &Entry, publish: impl Fn(usize) -> bool) -> bool {
    let key = Key::new(header.address());
    let mut table = key.lock_table();
    publish(WIDE_ENTRY) && table.wide_weak_entries.insert(key, entry.address()).is_none()
}

#[inline(always)]
pub(super) unsafe fn retain_entry(entry: &Entry, counting: Counting) {
    // SAFETY: the caller vouches for confinement (I3); the domain is the entry's own (I4).
    let before = unsafe { Access::to(counting, &entry.references) }.add(
        &entry.references,
        REFERENCE,
        Relaxed,
    );
    if before.wrapping_add(REFERENCE).cast_signed() < 0 {
        fatal("weak reference count overflow");
    }
}

#[inline(always)]
pub(super) unsafe fn release_entry(entry: &Entry, counting: Counting) {
    let references = &entry.references;
    // SAFETY: the caller gives up a reference, and the last one frees (I6).
    unsafe {
        if counting.load(references, Acquire) >= 2 * REFERENCE {
            if Access::to(counting, references).add(references, REFERENCE.wrapping_neg(), Release)
                >= 2 * REFERENCE
            {
                return;
            }
            counting.load(references, Acquire);
        }
        free_entry(entry);
    }
}

/// Out of line, to keep small the drop of every weak handle.
#[inline(never)]
unsafe fn free_entry(entry: &Entry) {
    // SAFETY: passed on from the caller (I6).
    unsafe { slab::free(entry) }
}

#[inline(always)]
pub(super) unsafe fn retain_through(
    entry: &Entry,
    counting: Counting,
) -> Option<Retained<'static>> {
    // SAFETY: a thread with sole access cannot see a count of zero, since its own last release goes
    // straight on to `clear`, and any other thread's revokes first (I6).
    unsafe {
        match Access::to(counting, &entry.references) {
            access @ Access::Confined => {
                let header = Header::at(NonZero::new(entry.object.get_plain())?.get());
                Some(Retained::new(header, access.add(&header.isa, ONE, Relaxed)))
            }
            Access::Owned(_section) => {
                Some(count::retain_owned(target(entry.object.load(Relaxed))?))
            }
            Access::Shared => retain_through_shared(entry),
        }
    }
}

#[inline(always)]
fn retain_through_shared(entry: &Entry) -> Option<Retained<'static>> {
    if entry.object.load(Relaxed) & POPULAR != 0
        && let Some(_section) = bias::announce_read(entry.address())
    {
        // SAFETY: `clear` waits out announced reads of a popular entry (I6).
        return count::try_retain_shared(unsafe { target(entry.object.load(Acquire)) }?);
    }
    retain_under_entry_lock(entry)
}

#[inline(never)]
fn retain_under_entry_lock(entry: &Entry) -> Option<Retained<'static>> {
    let mut backoff = Backoff::default();
    let word = loop {
        match entry.object.update(|word| (word != 0 && word & LOCKED == 0).then_some(word | LOCKED))
        {
            Ok(word) => break word,
            Err(0) => return None,
            Err(_) => backoff.wait(),
        }
    };
    // SAFETY: `clear` waits for the lock (I6).
    let retained = count::try_retain_shared(unsafe { target(word) }?);
    let loads = LOCKED_LOADS.with(|loads| loads.replace(loads.get() + 1) + 1);
    let promotion = if loads.is_multiple_of(LOCKED_LOADS_PER_PROMOTION) { POPULAR } else { 0 };
    entry.object.store(word | promotion, Release);
    retained
}

/// Makes every weak reference to the object nil, and detaches its entry.
///
/// # Safety
/// The caller made the object's last release, and has run no other code since.
#[inline(always)]
pub(super) unsafe fn clear(header: &Header, counting: Counting) {
    // SAFETY: the object still holds its entry (I6); once that is cleared, the header is ours (I2).
    unsafe {
        let Some(entry) = entry_of(header, counting) else { return };
        let weak_references = counting.load(&entry.references, Acquire) / REFERENCE - 1;
        if weak_references > 0 {
            let mut backoff = Backoff::default();
            let unless_locked = |word| (word & LOCKED == 0).then_some(0);
            let word = loop {
                let cleared =
                    Access::to(counting, &entry.references).update(&entry.object, unless_locked);
                match cleared {
                    Ok(word) => break word,
                    Err(_) => backoff.wait(),
                }
            };
            if word & POPULAR != 0 {
                bias::wait_for_readers(entry.address());
            }
        }
        release_entry(entry, counting);

        let extension = header.extension.get_plain();
        if extension >> Domain::BITS == WIDE_ENTRY {
            forget_wide_entry(header);
        }
        header.extension.set_plain(Domain::of(extension).bits());
        events::weak_zeroed(RawObject::from_header(header), weak_references);
    }
}

#[cold]
fn forget_wide_entry(header: &Header) {
    let key = Key::new(header.address());
    key.lock_table().wide_weak_entries.remove(&key);
}
