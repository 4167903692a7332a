//! A weak reference to any object, as one word. The safe handles and the C interface both end here.
//!
//! The word names an entry, or is a tagged value, which never dies, or is nil. It is the same for
//! as long as it is held, and no other object has it meanwhile.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::num::NonZero;
use std::sync::atomic::Ordering::Relaxed;

use super::entry::{EntryRef, WeakEntry};
use crate::object::count::access::{CountedAs, MAIN, Plain, Shareable, either_way};
use crate::object::count::bias::domain::Domain;
use crate::object::count::bias::record::WideSection;
use crate::object::events::{self, Kind};
use crate::object::reference::{ObjectRef, OwnedObject};
use crate::object::tagged::{self, Tag};

/// Marks a word whose entry is of a confined object. No tag has this bit, so one test finds it.
pub(super) const CONFINED: usize = 8;
const _: () = assert!(CONFINED < align_of::<WeakEntry>() && (Tag::Number as usize) << 1 < CONFINED);

/// It looks like a tagged value, of no class. Not being zero leaves that for `Option`.
pub(crate) const NIL: NonZero<usize> = NonZero::new(tagged::MARKER).unwrap();

/// A weak reference that is held for `'a`, on a thread that may count it.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub(crate) struct WeakWord<'a>(usize, PhantomData<&'a *const ()>);

/// One weak reference, on a thread that may count it.
#[repr(transparent)]
pub(crate) struct OwnedWeak(usize, PhantomData<*const ()>);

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
    #[inline(always)]
    pub(crate) fn load(self) -> Option<OwnedObject> {
        match self.confined_entry() {
            Some(entry) => reported(entry.retain_target()),
            None if self.is_empty() => None,
            None => load_unconfined(self),
        }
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
    pub(crate) fn copy(self) -> OwnedWeak {
        match self.confined_entry() {
            Some(entry) => entry.add_reference(),
            None if self.is_empty() => {}
            None => copy_unconfined(self),
        }
        OwnedWeak(self.0, PhantomData)
    }

    /// # Safety
    /// The caller gives up a weak reference that it owns, and uses no copy of `self` that rested on
    /// it.
    #[inline(always)]
    pub(crate) unsafe fn release(self) {
        // SAFETY: each arm passes the caller's reference on (I6).
        unsafe {
            match self.confined_entry() {
                Some(entry) => entry.remove_reference(),
                None if self.is_empty() => {}
                None => release_unconfined(self),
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
extern "C" fn load_unconfined(word: WeakWord) -> Option<OwnedObject> {
    match word.atomic_entry() {
        Some(entry) => reported(entry.retain_target()),
        // SAFETY: a word with no entry that is not nil is a tagged value (I11).
        None => Some(unsafe { OwnedObject::at(word.0) }),
    }
}

#[inline(never)]
extern "C" fn copy_unconfined(word: WeakWord) {
    #[inline(never)]
    extern "C" fn add_slowly(entry: EntryRef<true>) {
        entry.add_reference();
    }
    if let Some(entry) = word.atomic_entry()
        && !entry.try_add_as_owner()
    {
        add_slowly(entry);
    }
}

/// # Safety
/// The caller gives up a weak reference that it owns.
#[inline(never)]
unsafe extern "C" fn release_unconfined(word: WeakWord) {
    /// # Safety
    /// The caller gives up a reference that it owns.
    #[inline(never)]
    unsafe extern "C" fn remove_slowly(entry: EntryRef<true>) {
        // SAFETY: the reference is the caller's (I6).
        unsafe { entry.remove_reference() }
    }
    let Some(entry) = word.atomic_entry() else { return };
    // SAFETY: the reference is the caller's, and only one of the two takes it (I6).
    unsafe {
        if !entry.try_remove_as_owner() {
            remove_slowly(entry);
        }
    }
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
        unsafe { self.borrow().release() }
    }
}
