//! A weak reference in one word of C's memory, which threads may load and store at once.
//!
//! A lock that is chosen by the variable's address keeps a store from taking the reference that a
//! load is using. A tagged value has no entry, and no other thread may store over a confined one,
//! so loading those takes no lock.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::entry::WeakEntry;
use super::word::{CONFINED, NIL, OwnedWeak, Untyped, WeakWord};
use crate::object::count::bias::domain::Domain;
use crate::object::events;
use crate::object::reference::OwnedObject;
use crate::object::side_table::key::Key;
use crate::object::tagged::MARKER;
use crate::platform::lock::{Guard, STRIPES, locks};
use crate::platform::slabs;
use crate::platform::sync::Word;

locks! {
    static LOCKS: [(); STRIPES] = (), Attachments;
}

/// A variable that holds one weak reference, or zero for nil, and that this thread may use.
#[derive(Clone, Copy)]
pub(crate) struct WeakVariable<'a>(&'a Word, PhantomData<*const ()>);

impl<'a> WeakVariable<'a> {
    /// # Safety
    /// The pointer is to an aligned word that outlasts the result. The word is zero or was written
    /// through this type, unless the caller only initialises it. While it names a confined object,
    /// live or dead, only that object's thread uses it.
    #[inline(always)]
    pub(crate) unsafe fn at<T>(variable: *mut *mut T) -> Self {
        // SAFETY: a `Word` is one word, which the caller vouches for (I13).
        Self(unsafe { &*variable.cast() }, PhantomData)
    }

    /// Ignores what the variable held.
    #[inline]
    pub(crate) fn initialise(self, weak: Option<OwnedWeak>) {
        let word = weak.map(OwnedWeak::into_bits).filter(|&word| word != NIL.get()).unwrap_or(0);
        // A leak checker wants a pointer to the start of an entry that is an allocation of its own.
        let is_unmarked = word & CONFINED != 0 && slabs::are_disabled();
        self.0.store(if is_unmarked { word - CONFINED } else { word }, Release);
    }

    /// Gives the old reference, which no load is still using.
    #[inline]
    pub(crate) fn replace(self, weak: Option<OwnedWeak>) -> OwnedWeak {
        self.lock().replace(weak)
    }

    /// # Safety
    /// No other thread uses the variable, and this one only through the result.
    #[inline(always)]
    pub(crate) unsafe fn unshared(self) -> Exclusive<'a, ()> {
        Exclusive { variable: self, _lock: () }
    }

    /// The object at +1, unless it has started to die.
    #[inline]
    #[expect(clippy::redundant_closure_for_method_calls, reason = "it takes any lifetime")]
    pub(crate) fn load(self) -> Option<OwnedObject> {
        self.read(|weak| weak.load::<Untyped>())
    }

    /// Another reference to the same entry.
    #[inline]
    #[expect(clippy::redundant_closure_for_method_calls, reason = "it takes any lifetime")]
    pub(crate) fn copy(self) -> OwnedWeak {
        self.read(|weak| weak.copy::<Untyped>())
    }

    #[inline(always)]
    fn read<R>(self, reader: impl FnOnce(WeakWord) -> R) -> R {
        let _held_back = events::hold_back();
        let word = self.0.load(Acquire);
        if word == 0 || word & (CONFINED | MARKER) != 0 {
            // SAFETY: such a word has no entry, or one that only this thread can let go of (I3).
            return reader(unsafe { WeakWord::new(if word == 0 { NIL.get() } else { word }) });
        }
        let locked = self.lock();
        let weak = locked.held();
        let Some(domain) = weak.domain_to_wait_for() else { return reader(weak) };
        drop(locked);
        self.read_once_shared(domain, reader)
    }

    #[cold]
    #[inline(never)]
    fn read_once_shared<R>(self, domain: Domain, reader: impl FnOnce(WeakWord) -> R) -> R {
        domain.share();
        self.read(reader)
    }

    #[inline(always)]
    fn lock(self) -> Exclusive<'a, Guard<'static, ()>> {
        let stripe = Key::new(std::ptr::from_ref(self.0).addr()).stripe();
        Exclusive { variable: self, _lock: LOCKS.lock(stripe) }
    }
}

/// A variable that nothing else stores into, and whose reference no other thread is using.
pub(crate) struct Exclusive<'a, Lock> {
    variable: WeakVariable<'a>,
    _lock: Lock,
}

impl<Lock> Exclusive<'_, Lock> {
    /// Gives the old reference.
    #[inline(always)]
    pub(crate) fn replace(&mut self, weak: Option<OwnedWeak>) -> OwnedWeak {
        // SAFETY: the variable lets go of its reference below (I6), and nothing borrows that.
        let old = unsafe { OwnedWeak::from_bits(self.held().bits()) };
        self.variable.initialise(weak);
        old
    }

    #[inline(always)]
    fn held(&self) -> WeakWord<'_> {
        let word = self.variable.0.load(Acquire);
        // SAFETY: the variable's reference keeps its entry (I6), and `initialise` wrote the word.
        unsafe {
            WeakWord::new(match word {
                0 => NIL.get(),
                _ if word & (CONFINED | MARKER) == 0 && WeakEntry::at(word).is_confined() => {
                    word | CONFINED
                }
                _ => word,
            })
        }
    }
}

#[cfg(all(test, not(arc_loom)))]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::Number;
    use crate::handles::object::untyped;

    /// A load that did not wait could use an entry that the store is about to free.
    #[test]
    fn a_load_of_a_shared_entry_waits_for_a_store() {
        let (number, word) = (Number::new(i64::MAX), Word::new(0));
        let variable = || WeakVariable(&word, PhantomData);
        variable().initialise(Some(OwnedWeak::new(untyped(&*number))));
        std::thread::scope(|scope| {
            let mut storing = variable().lock();
            let loader = scope.spawn(|| variable().load().is_some());
            std::thread::sleep(Duration::from_millis(50));
            let old = storing.replace(None);
            drop(storing);
            drop(old);
            assert!(!loader.join().unwrap());
        });
    }
}
