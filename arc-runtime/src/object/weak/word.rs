//! A weak reference to any object, as one word. The safe handles and the C interface both end here.
//!
//! The word names an entry, or is a tagged value, which never dies, or is nil. It is the same for
//! as long as it is held, and no other object has it meanwhile.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::num::NonZero;
use std::sync::atomic::Ordering::Relaxed;

use super::entry::{EntryCount, EntryRef, WeakEntry};
use crate::object::count::access::{CountedAs, MAIN, Plain, Shareable, either_way};
use crate::object::count::bias::domain::Domain;
use crate::object::count::bias::record::WideSection;
use crate::object::events::{self, Kind};
use crate::object::reference::{ObjectRef, OwnedObject};
use crate::object::tagged::{self, Tag};
use crate::platform::auto_traits::is_shareable;

/// Marks a word whose entry is of a confined object. No tag has this bit, so one test finds it.
pub(super) const CONFINED: usize = 8;
const _: () = assert!(CONFINED < align_of::<WeakEntry>() && (Tag::Number as usize) << 1 < CONFINED);

/// It looks like a tagged value, of no class. Not being zero leaves that for `Option`.
pub(crate) const NIL: NonZero<usize> = NonZero::new(tagged::MARKER).unwrap();

/// A weak reference that is held for `'a`, on a thread that may count it.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub(crate) struct WeakWord<'a>(usize, PhantomData<&'a *const ()>);

/// Stands for the type of a handle that has none.
pub(super) type Untyped = *const ();

/// One weak reference, on a thread that may count it.
#[repr(transparent)]
pub(crate) struct OwnedWeak(usize, PhantomData<*const ()>);

#[allow(clippy::extra_unused_type_parameters, reason = "only a release build asks about a type")]
impl<'a> WeakWord<'a> {
    /// # Safety
    /// The word is [`NIL`], or that of an [`OwnedWeak`] whose reference is held for `'a`. If its
    /// object is or was confined, that was to this thread.
    #[inline(always)]
    pub(crate) unsafe fn new(word: usize) -> Self {
        Self(word, PhantomData)
    }

    /// The word that weak references to the object have now, without making one.
    #[inline]
    pub(crate) fn existing(object: ObjectRef<'a>) -> Option<Self> {
        match object.counted() {
            Some(object) => either_way!(object, |object| object.weak_entry().map(Self::naming)),
            None => Some(Self(object.address(), PhantomData)),
        }
    }

    #[inline(always)]
    pub(in crate::object) fn naming<const IS_ATOMIC: bool>(entry: EntryRef<'a, IS_ATOMIC>) -> Self {
        Self(if IS_ATOMIC { entry.address() } else { entry.address() | CONFINED }, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> usize {
        self.0
    }

    /// Was it made from no object, or from a dying one?
    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == tagged::MARKER
    }

    #[inline(always)]
    fn confined_entry(self) -> Option<Plain<'a, WeakEntry>> {
        if self.0 & CONFINED == 0 {
            return None;
        }
        // SAFETY: the reference keeps the entry (I6), which is this thread's (I3).
        Some(unsafe { Plain::new(self.0.wrapping_sub(CONFINED) as *const WeakEntry) })
    }

    #[inline(always)]
    fn atomic_entry(self) -> Option<Shareable<'a, WeakEntry>> {
        if self.0 & (CONFINED | tagged::MARKER) != 0 {
            return None;
        }
        // SAFETY: the reference keeps the entry (I6), and an unmarked one is atomic.
        Some(unsafe { Shareable::new(self.0 as *const WeakEntry) })
    }

    /// The object at +1, unless it has started to die.
    ///
    /// Here and below, `T` is the handle's type. If it rules out a confined object, the owner's way
    /// to count an atomic one is inlined instead.
    #[inline(always)]
    pub(crate) fn load<T: ?Sized + 'static>(self) -> Option<OwnedObject> {
        if is_shareable!(T) {
            return self.load_unconfined();
        }
        if let Some(entry) = self.confined_entry() {
            return reported(entry.retain_target());
        }
        std::hint::cold_path();
        if self.is_empty() { None } else { load_by_call(self) }
    }

    #[inline(always)]
    fn load_unconfined(self) -> Option<OwnedObject> {
        if let Some(entry) = self.atomic_entry() {
            return reported(entry.retain_target());
        }
        if self.is_empty() || self.0 & tagged::MARKER == 0 {
            return None;
        }
        // SAFETY: a marked word that is not nil is a tagged value (I11).
        Some(unsafe { OwnedObject::at(self.0) })
    }

    /// The object at +1 and with no report, if it is alive and the section covers it.
    #[inline(always)]
    pub(crate) fn load_within(self, section: &WideSection) -> Option<OwnedObject> {
        match self.atomic_entry() {
            Some(entry) => entry.retain_target_within(section),
            None => None,
        }
    }

    /// The domain that a load or a copy would have to wait for, if there is one.
    #[inline]
    pub(crate) fn domain_to_wait_for(self) -> Option<Domain> {
        self.atomic_entry()?.counted().domain_to_wait_for()
    }

    /// Has the object gone for certain? Another thread may be about to clear the entry.
    #[inline]
    pub(crate) fn is_nil(self) -> bool {
        if let Some(entry) = self.confined_entry() {
            entry.load::<MAIN>(Relaxed) == 0
        } else if let Some(entry) = self.atomic_entry() {
            entry.get().object.peek() == 0
        } else {
            self.is_empty()
        }
    }

    #[inline(always)]
    pub(crate) fn copy<T: ?Sized + 'static>(self) -> OwnedWeak {
        if let Some(entry) = self.confined_entry() {
            entry.add_reference();
        } else if let Some(entry) = self.atomic_entry() {
            if is_shareable!(T) { entry.add_reference() } else { copy_by_call(entry) }
        }
        OwnedWeak(self.0, PhantomData)
    }

    /// # Safety
    /// The caller gives up a weak reference that it owns, and uses no copy of `self` that rested on
    /// it.
    #[inline(always)]
    pub(crate) unsafe fn release<T: ?Sized + 'static>(self) {
        // SAFETY: each arm passes the caller's reference on (I6).
        unsafe {
            if !is_shareable!(T)
                && let Some(entry) = self.confined_entry()
            {
                EntryCount::new(entry).give_up();
            } else if let Some(entry) = self.atomic_entry() {
                let count = EntryCount::new(entry);
                if is_shareable!(T) { count.give_up() } else { release_by_call(count) }
            }
        }
    }
}

#[inline(always)]
fn reported(loaded: Option<OwnedObject>) -> Option<OwnedObject> {
    if events::ARE_WATCHED
        && let Some(object) = &loaded
    {
        object.borrow().report(Kind::Retain);
    }
    loaded
}

// These are out of line and cannot unwind, to keep the code small wherever a weak handle is used.

#[inline(never)]
extern "C" fn load_by_call(word: WeakWord) -> Option<OwnedObject> {
    word.load_unconfined()
}

#[cold]
#[inline(never)]
extern "C" fn copy_by_call(entry: EntryRef<true>) {
    entry.add_reference();
}

#[cold]
#[inline(never)]
extern "C" fn release_by_call(count: EntryCount<true>) {
    count.give_up();
}

impl OwnedWeak {
    /// It is empty if the object is dying.
    #[inline(always)]
    pub(crate) fn new(object: ObjectRef) -> Self {
        match object.counted() {
            Some(object) => either_way!(object, |object| Self::to(object)),
            None => Self(object.address(), PhantomData),
        }
    }

    #[inline]
    fn to<const IS_ATOMIC: bool>(object: CountedAs<IS_ATOMIC>) -> Self {
        let entry = if let Some(entry) = object.weak_entry() {
            entry.add_reference();
            entry
        } else if let Some(entry) = object.attach_weak_entry() {
            entry
        } else {
            return Self(NIL.get(), PhantomData);
        };
        Self(WeakWord::naming(entry).0, PhantomData)
    }

    /// # Safety
    /// The word is [`NIL`], or is from [`Self::into_bits`] and its reference passes to the result.
    /// If its object is or was confined, that was to this thread.
    #[inline(always)]
    pub(in crate::object) unsafe fn from_bits(word: usize) -> Self {
        Self(word, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn borrow(&self) -> WeakWord<'_> {
        WeakWord(self.0, PhantomData)
    }

    /// The object at +1, unless it has started to die.
    #[inline(always)]
    pub(crate) fn load(&self) -> Option<OwnedObject> {
        self.borrow().load::<Untyped>()
    }

    /// Passes the reference to the caller. The word is never zero.
    #[inline(always)]
    pub(crate) fn into_bits(self) -> usize {
        ManuallyDrop::new(self).0
    }
}

impl Drop for OwnedWeak {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the reference is ours, and this is its end (I6).
        unsafe { self.borrow().release::<Untyped>() }
    }
}
