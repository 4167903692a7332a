//! Whether an owner is the only one, which is what lets it change or take an object's value.
//!
//! Another thread can turn its strong reference into a weak one and back, and so hide from any
//! number of looks at the two counts. Both are therefore read under the entry's lock, which stops
//! weak loads. The one load that takes no lock is of a hot object, which is never called unshared.

use std::sync::atomic::Ordering::Acquire;

use super::entry::{LOCKED, WeakEntry};
use crate::object::count::access::{Counted, either_way};
use crate::object::count::hot;
use crate::object::events;
use crate::object::isa::{HOT, Isa, SPILLED};
use crate::platform::sync::Backoff;

impl<'a> Counted<'a> {
    /// Is the caller's the only reference, strong or weak? If so, all that other owners did has
    /// happened before.
    #[inline(always)]
    pub(crate) fn is_unshared(self) -> bool {
        let isa = Isa(self.load(Acquire));
        isa.is_unique() || isa.inline_count_is_one() && self.is_unshared_after_all()
    }

    /// If the caller's is the only strong reference, makes the weak ones nil so that it stays so.
    #[inline(always)]
    pub(crate) fn try_claim(self) -> bool {
        let isa = Isa(self.load(Acquire));
        isa.is_unique() || isa.inline_count_is_one() && self.try_claim_after_all()
    }

    #[inline(never)]
    pub(in crate::object) fn is_unshared_after_all(self) -> bool {
        let Some(entry) = self.cooled_entry() else { return self.is_unique_now() };
        events::with_own_weak_references(self.get(), |watchers| {
            let locked = entry.lock();
            let references = || either_way!(entry, |entry| entry.references());
            // Owners first: the lock stops a weak reference from turning strong, but not the reverse.
            let is_unshared = self.has_one_owner() && references() == 1 + watchers;
            locked.unlock();
            is_unshared
        })
    }

    #[inline(never)]
    fn try_claim_after_all(self) -> bool {
        let Some(entry) = self.cooled_entry() else { return self.is_unique_now() };
        let locked = entry.lock();
        let is_claimed = self.has_one_owner();
        if is_claimed {
            locked.clear();
        } else {
            locked.unlock();
        }
        is_claimed
    }

    /// If the object is hot again afterwards, it has had another owner meanwhile.
    fn cooled_entry(self) -> Option<Counted<'a, WeakEntry>> {
        if self.isa().has(HOT) {
            hot::cool(self);
        }
        either_way!(self, |object| Some(object.weak_entry()?.counted()))
    }

    fn is_unique_now(self) -> bool {
        Isa(self.load(Acquire)).is_unique()
    }

    fn has_one_owner(self) -> bool {
        let isa = Isa(self.load(Acquire));
        isa.inline_count_is_one() && !isa.has(SPILLED | HOT)
    }
}

/// An entry whose lock this thread holds.
#[must_use]
struct Locked<'a>(Counted<'a, WeakEntry>);

impl<'a> Counted<'a, WeakEntry> {
    /// A thread that owns the domain loads without the lock, but `update` has revoked any other's.
    fn lock(self) -> Locked<'a> {
        let take = |word| if word & LOCKED == 0 { Some(word | LOCKED) } else { None };
        let mut backoff = Backoff::new();
        while let Err(_) = self.update(take) {
            backoff.wait();
        }
        Locked(self)
    }
}

impl Locked<'_> {
    fn unlock(self) {
        let _ = self.0.update(|locked| Some(locked & !LOCKED));
    }

    /// Unlocks it as nil.
    fn clear(self) {
        let _ = self.0.update(|_locked| Some(0));
    }
}
