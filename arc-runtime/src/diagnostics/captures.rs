//! What a block's closure holds, for leak reports.
//!
//! A closure cannot be looked into. So `capture!` notes its list under the closure's type, and
//! `Block::new` takes the note, unless two closures of that type are about and it cannot tell
//! which.

use std::any::TypeId;
use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::diagnostics::inspector::{Inspector, Place, Target};
use crate::diagnostics::leaks::registry::note_captured;
use crate::handles::object::{Object, untyped};
use crate::handles::storable::OwningHandle;
use crate::handles::weak::Weak;

/// One entry of a capture list.
pub struct Capture {
    name: &'static str,
    is_strong: bool,
    /// The object's address or weak word; zero for nil.
    word: usize,
    size: usize,
}

/// What `capture!` keeps in a closure.
pub trait Captured {
    /// Describes it.
    fn describe(&self, name: &'static str) -> Capture;
}

impl<V: OwningHandle> Captured for V {
    fn describe(&self, name: &'static str) -> Capture {
        let word = self
            .object()
            .inspect(|object| note_captured(*object))
            .map_or(0, |object| untyped(object).address());
        Capture { name, is_strong: true, word, size: size_of::<V>() }
    }
}

impl<T: ?Sized + Object> Captured for Weak<T> {
    fn describe(&self, name: &'static str) -> Capture {
        let word = self.word().bits();
        Capture { name, is_strong: false, word, size: size_of::<Self>() }
    }
}

#[derive(Default)]
struct Unclaimed {
    closures: usize,
    /// Empty once there has been more than one.
    captures: Box<[Capture]>,
}

thread_local!(static UNCLAIMED: RefCell<FxHashMap<TypeId, Unclaimed>> = RefCell::default());

/// Notes what a new closure holds. The result is always `None`; it is there to have `C` inferred.
#[must_use]
pub fn note_captures<C, const N: usize>(captures: [Capture; N]) -> Option<C> {
    let _ = UNCLAIMED.try_with(|unclaimed| {
        let mut unclaimed = unclaimed.borrow_mut();
        let note = unclaimed.entry(typeid::of::<C>()).or_default();
        note.closures += 1;
        note.captures = if note.closures == 1 { captures.into() } else { Box::default() };
    });
    None
}

pub(crate) struct Captures {
    listed: Box<[Capture]>,
    has_others: bool,
}

impl Captures {
    pub(crate) fn claim<C>() -> Self {
        let take = |unclaimed: &RefCell<FxHashMap<_, Unclaimed>>| {
            let mut unclaimed = unclaimed.borrow_mut();
            let note = unclaimed.get_mut(&typeid::of::<C>())?;
            note.closures = note.closures.saturating_sub(1);
            Some(std::mem::take(&mut note.captures))
        };
        let listed = UNCLAIMED.try_with(take).ok().flatten().unwrap_or_default();
        let listed_size: usize = listed.iter().map(|capture| capture.size).sum();
        Self { listed, has_others: std::mem::needs_drop::<C>() && size_of::<C>() > listed_size }
    }

    pub(crate) fn inspect(&self, inspector: &mut Inspector) {
        for &Capture { name, is_strong, word, .. } in &self.listed {
            let target = if is_strong { Target::Address(word) } else { Target::WeakWord(word) };
            inspector.at(Place::Capture(name)).add(target, is_strong);
        }
        if self.has_others {
            inspector.at(Place::Capture("..")).opaque("only what `capture!` lists can be seen");
        }
    }
}
