//! A weak reference to any object, as one word. The safe handles and the C interface both end here.

use std::num::NonZero;
use std::sync::atomic::Ordering::Relaxed;

use super::entry::Entry;
use super::{attach_entry, entry_of, release_entry, retain_entry, retain_through, target};
use crate::object::count::access::Counting;
use crate::object::count::bias::{Domain, WideSection};
use crate::object::count::{self, Retained};
use crate::object::events::{self, Event};
use crate::object::raw::RawObject;
use crate::object::tagged::{self, Tag};

/// Marks a word whose entry is of a confined object. No tag has this bit, so one test finds it.
pub(in crate::object) const CONFINED: usize = 8;
const _: () = assert!(CONFINED < align_of::<Entry>() && (Tag::Number as usize) << 1 < CONFINED);

/// One reference to a weak entry, or a tagged value, which never dies. Nil is `None`.
///
/// The word is the same for as long as it is held, and no other object has it meanwhile. Its
/// methods ask that the reference is still held, and that a confined object's is on its thread.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RawWeak(pub(crate) NonZero<usize>);

impl RawWeak {
    /// Gives `None` for a dying object.
    ///
    /// # Safety
    /// As for [`RawObject::retain`].
    #[inline(always)]
    pub(crate) unsafe fn new(object: RawObject, known: Option<Counting>) -> Option<Self> {
        // SAFETY: the caller holds the object (I2), which holds its entry (I6).
        unsafe {
            let Some((header, counting)) = object.counted(known) else {
                return Some(Self(object.address()));
            };
            let entry = match entry_of(header, counting) {
                Some(entry) => {
                    retain_entry(entry, counting);
                    entry
                }
                None if counting == Counting::Confined => attach_entry::<false>(header)?,
                None => attach_entry::<true>(header)?,
            };
            Self::naming(entry, counting)
        }
    }

    /// The word that weak references to the object have now, without making one.
    ///
    /// # Safety
    /// As for [`RawObject::retain`].
    #[inline]
    pub(crate) unsafe fn existing(object: RawObject) -> Option<Self> {
        // SAFETY: the caller holds the object (I2), which holds its entry (I6).
        unsafe {
            let Some((header, counting)) = object.counted(None) else {
                return Some(Self(object.address()));
            };
            Self::naming(entry_of(header, counting)?, counting)
        }
    }

    #[inline(always)]
    fn naming(entry: &Entry, counting: Counting) -> Option<Self> {
        NonZero::new(entry.address() | if counting == Counting::Confined { CONFINED } else { 0 })
            .map(Self)
    }

    /// Calls `with` on the entry, once the way it is counted is known. Nil and tagged values have
    /// none, and give `otherwise`.
    #[inline(always)]
    unsafe fn dispatch<R>(
        this: Option<Self>,
        otherwise: R,
        with: impl Fn(&'static Entry, Counting) -> R,
    ) -> R {
        let word = this.map_or(0, |weak| weak.0.get());
        // SAFETY: the caller's reference keeps the entry allocated (I6).
        unsafe {
            if word & CONFINED != 0 {
                with(Entry::at(word - CONFINED), Counting::Confined)
            } else if word & tagged::MARKER == 0 && word != 0 {
                with(Entry::at(word), Counting::Atomic)
            } else {
                otherwise
            }
        }
    }

    /// The object at +1, unless it has started to die.
    ///
    /// # Safety
    /// See the type.
    #[inline(always)]
    pub(crate) unsafe fn load(this: Option<Self>) -> Option<RawObject> {
        // SAFETY: passed on from the caller (I3, I6).
        unsafe {
            Self::dispatch(
                this,
                this.map(|tagged| RawObject::from_address(tagged.0)),
                #[inline(always)]
                |entry, counting| {
                    let object = retain_through(entry, counting)?.settle();
                    events::object(Event::Retain, object);
                    Some(object)
                },
            )
        }
    }

    /// Loads a live object, if the section covers it.
    ///
    /// # Safety
    /// See the type.
    #[inline(always)]
    pub(crate) unsafe fn load_within(self, section: &WideSection) -> Option<Retained<'static>> {
        if self.0.get() & (CONFINED | tagged::MARKER) != 0 {
            return None;
        }
        // SAFETY: the caller holds the entry, and in its owner's section it names a live object
        // (I6).
        unsafe {
            let entry = Entry::at(self.0.get());
            section.owns(Domain::of(entry.references.load(Relaxed))).then_some(())?;
            Some(count::retain_owned(target(entry.object.load(Relaxed))?))
        }
    }

    /// Has the object gone for certain? Another thread may be about to clear the entry.
    ///
    /// # Safety
    /// See the type.
    #[inline]
    pub(crate) unsafe fn is_cleared(self) -> bool {
        // SAFETY: passed on from the caller (I6).
        unsafe { Self::dispatch(Some(self), false, |entry, _| entry.object.load(Relaxed) == 0) }
    }

    /// Makes the word good for one more [`Self::destroy`].
    ///
    /// # Safety
    /// See the type.
    #[inline(always)]
    pub(crate) unsafe fn copy(this: Option<Self>) {
        // SAFETY: passed on from the caller (I3, I6).
        unsafe {
            Self::dispatch(
                this,
                (),
                #[inline(always)]
                |entry, counting| retain_entry(entry, counting),
            );
        }
    }

    /// # Safety
    /// See the type; the reference is not used again.
    #[inline(always)]
    pub(crate) unsafe fn destroy(this: Option<Self>) {
        // SAFETY: passed on from the caller (I3, I6).
        unsafe {
            Self::dispatch(
                this,
                (),
                #[inline(always)]
                |entry, counting| release_entry(entry, counting),
            );
        }
    }
}
