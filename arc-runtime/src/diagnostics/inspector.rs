//! Collects the references that one object holds.

use std::any::{Any, TypeId};
use std::fmt;

use rustc_hash::FxHashMap;

use crate::object::reference::OwnedObject;
use crate::platform::report::escaped;

/// Users' types nest this deep before the rest is called opaque, which bounds the stack.
const MAX_DEPTH: usize = 200;

/// Where in an object a reference is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Place {
    Field(&'static str),
    Capture(&'static str),
    Association,
}

pub(crate) enum Target {
    /// Retained, so that it can be inspected in its turn.
    Object(OwnedObject),
    /// Known only by its address, which is never read.
    Address(usize),
    /// Known only by the word that weak references to it have.
    WeakWord(usize),
}

pub(crate) struct Found {
    pub(crate) place: Place,
    pub(crate) is_strong: bool,
    pub(crate) target: Target,
}

/// Shows the handles in a box's value.
type BoxReader = fn(&dyn Any, &mut Inspector);

/// What an [`Inspect`](crate::leaks::Inspect) implementation reports to. See there for an example.
pub struct Inspector {
    place: Place,
    depth: usize,
    pub(crate) found: Vec<Found>,
    /// What could not be seen into, and why.
    pub(crate) opaque: Vec<(Place, &'static str)>,
    pub(crate) box_readers: FxHashMap<TypeId, BoxReader>,
    /// Was the object met through a handle? Otherwise `get_mut` may have lent its value.
    pub(crate) came_by_handle: bool,
    /// Is the object a box that could not be read?
    pub(crate) left_box_closed: bool,
}

impl Inspector {
    pub(crate) fn new() -> Self {
        Self {
            place: Place::Association,
            depth: 0,
            found: Vec::new(),
            opaque: Vec::new(),
            box_readers: FxHashMap::default(),
            came_by_handle: false,
            left_box_closed: false,
        }
    }

    /// Says that the value may hold handles that cannot be shown now, and why.
    pub fn opaque(&mut self, reason: &'static str) {
        if self.opaque.last().is_none_or(|(place, _)| *place != self.place) {
            self.opaque.push((self.place, reason));
        }
    }

    /// Moves on to a field of the class.
    #[doc(hidden)]
    pub fn field(&mut self, name: &'static str) -> &mut Self {
        self.at(Place::Field(name))
    }

    pub(crate) fn at(&mut self, place: Place) -> &mut Self {
        self.place = place;
        self
    }

    pub(crate) fn learn_box<B: Any>(&mut self, reader: BoxReader) {
        self.box_readers.insert(TypeId::of::<B>(), reader);
    }

    /// A shared borrow of a handle proves that the value is not lent, since `get_mut` needs the only
    /// handle; and from then on the survey's own count keeps it so.
    pub(crate) fn open_box<B: Any>(&mut self, object: &B) {
        match self.box_readers.get(&TypeId::of::<B>()) {
            Some(read) if self.came_by_handle => read(object, self),
            _ => {
                self.left_box_closed = true;
                self.opaque("no class is seen to hold this box as a type that is `Inspect`");
            }
        }
    }

    pub(crate) fn descend(&mut self, inspect: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH {
            return self.opaque("it is nested too deeply");
        }
        self.depth += 1;
        inspect(self);
        self.depth -= 1;
    }

    pub(crate) fn add(&mut self, target: Target, is_strong: bool) {
        self.found.push(Found { place: self.place, is_strong, target });
    }

    pub(crate) fn add_object(&mut self, object: OwnedObject, is_strong: bool) {
        if !object.borrow().is_tagged() {
            self.add(Target::Object(object), is_strong);
        }
    }
}

impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Inspector").finish_non_exhaustive()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Field(name) => write!(f, "{}", escaped(name)),
            Self::Capture(name) => write!(f, "[{}]", escaped(name)),
            Self::Association => f.write_str("(associated)"),
        }
    }
}
