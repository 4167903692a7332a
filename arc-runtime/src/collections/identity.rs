//! How a weak collection knows an object again, even in its `dealloc` hook.
//!
//! An address is reused once its object has died, but the word in a weak handle is not while an
//! entry holds it. A dying object has lost that word, so one that has a hook is given a note of it.
//! By then the word may be another object's, so the address must match too.

use super::association::AssociationKey;
use super::table::Entry;
use crate::handles::object::{Object, untyped};
use crate::handles::weak::Weak;
use crate::object::reference::Form;
use crate::object::weak::word::WeakWord;
use crate::values::number::Number;

static WORD_IN_LIFE: AssociationKey<Number> = AssociationKey::strong();

#[derive(Clone, Copy)]
pub(super) struct Identity {
    word: u64,
    address: u64,
}

impl Identity {
    /// `None` if no weak collection can have the object.
    #[inline]
    pub(super) fn of(object: &(impl ?Sized + Object)) -> Option<Self> {
        let word = match WeakWord::existing(untyped(object)) {
            Some(weak) => weak.bits() as u64,
            None if untyped(object).counted()?.get().is_dying() => {
                WORD_IN_LIFE.get(object)?.as_i64().cast_unsigned()
            }
            None => return None,
        };
        Some(Self { word, address: untyped(object).address() as u64 })
    }

    /// Of an object that the handle has just been made from, unless it is dying.
    #[inline(always)]
    pub(super) fn of_watched<T: ?Sized + Object>(object: &T, weak: &Weak<T>) -> Option<Self> {
        if weak.is_nil() {
            return None;
        }
        Some(Self { word: weak.word().bits() as u64, address: untyped(object).address() as u64 })
    }

    /// Lets [`Self::of`] give the same answer in the object's hook.
    #[inline]
    pub(super) fn keep_for_dealloc(self, object: &(impl ?Sized + Object)) {
        if matches!(untyped(object).form(), Form::Heap(class) if class.has_hook) {
            WORD_IN_LIFE.set(object, Some(Number::new(self.word.cast_signed())));
        }
    }

    /// Entries with the same word and digest have the same address.
    #[inline]
    pub(super) fn digest(self) -> u64 {
        self.word ^ self.address.rotate_left(32)
    }

    #[inline]
    pub(super) fn has_word_of<T: ?Sized + Object, P>(self, entry: &Entry<T, P>) -> bool {
        entry.object.word().bits() as u64 == self.word
    }
}
