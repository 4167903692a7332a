//! Whether an owner is the only one, which is what lets it change or take an object's value.
//!
//! Another thread can turn its strong reference into a weak one and back, and so hide from any
//! number of looks at the two counts. Both are therefore read under the entry's lock, which stops
//! weak loads. The one load that takes no lock is of a hot object, which is never called unshared.

use std::sync::atomic::Ordering::Acquire;

use super::entry::LOCKED;
use super::protocol::EntryRef;
use crate::object::count::access::{Counted, Which};
use crate::object::count::hot;
use crate::object::events;
use crate::object::isa::{HOT, Isa, SPILLED};
use crate::platform::sync::Backoff;

impl<'a> Counted<'a> {
    /// Is the caller's the only reference, strong or weak? If so, all that other owners did has
    /// happened before.
    #[inline(always)]
    pub(crate) fn is_unshared(self) -> bool {
        let isa = Isa(self.load(Which::Main, Acquire));
        isa.is_unique() || isa.inline_count_is_one() && self.is_unshared_after_all()
    }

    /// If the caller's is the only strong reference, makes the weak ones nil so that it stays so.
    #[inline(always)]
    pub(crate) fn try_claim(self) -> bool {
        let isa = Isa(self.load(Which::Main, Acquire));
        isa.is_unique() || isa.inline_count_is_one() && self.try_claim_after_all()
    }

    #[inline(never)]
    fn is_unshared_after_all(self) -> bool {
        let Some(entry) = self.cooled_entry() else { return self.is_unique_now() };
        events::with_own_weak_references(self.get(), |watchers| {
            entry.lock();
            let is_unshared = self.has_one_owner() && entry.references() == 1 + watchers;
            entry.unlock_as(self.get().address());
            is_unshared
        })
    }

    #[inline(never)]
    fn try_claim_after_all(self) -> bool {
        let Some(entry) = self.cooled_entry() else { return self.is_unique_now() };
        entry.lock();
        let is_claimed = self.has_one_owner();
        entry.unlock_as(if is_claimed { 0 } else { self.get().address() });
        is_claimed
    }

    /// If the object is hot again afterwards, it has had another owner meanwhile.
    fn cooled_entry(self) -> Option<EntryRef<'a>> {
        if self.isa().has(HOT) {
            hot::cool(self);
        }
        self.weak_entry()
    }

    fn is_unique_now(self) -> bool {
        Isa(self.load(Which::Main, Acquire)).is_unique()
    }

    fn has_one_owner(self) -> bool {
        let isa = Isa(self.load(Which::Main, Acquire));
        isa.inline_count_is_one() && !isa.has(SPILLED | HOT)
    }
}

impl EntryRef<'_> {
    /// A thread that owns the domain loads without the lock, but `update` has revoked any other's.
    fn lock(self) {
        let take = |word| if word & LOCKED == 0 { Some(word | LOCKED) } else { None };
        let mut backoff = Backoff::new();
        while let Err(_) = self.update(Which::Main, take) {
            backoff.wait();
        }
    }

    fn unlock_as(self, address: usize) {
        let _ = self.update(Which::Main, |_locked| Some(address));
    }
}
