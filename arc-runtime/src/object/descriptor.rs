//! What the runtime knows of a class. An object's descriptor is that of its real type, and never
//! changes (I7).

use std::any::TypeId;
use std::ptr::NonNull;

use super::behaviour::Behaviour;
use super::erased::ErasedFn;
use crate::platform::copies::Maker;
use crate::platform::slabs::Shape;
use crate::watch::Watcher;

/// One for each class, though the compiler may copy it: compare type ids, not addresses.
#[cfg_attr(target_pointer_width = "64", repr(align(256)))]
pub struct Descriptor {
    pub(crate) name: &'static str,
    pub(crate) type_id: TypeId,
    pub(crate) superclass: Option<&'static Descriptor>,
    pub(crate) behaviour: Behaviour,
    pub(crate) is_thread_safe: bool,
    pub(crate) has_hook: bool,
    #[allow(dead_code, reason = "only the C interface copies an object without knowing its type")]
    pub(crate) is_own_copy: bool,
    #[allow(dead_code, reason = "the feature `diagnostics` uses it")]
    pub(crate) watcher: Watcher,
    pub(super) maker: Maker,
    /// Called straight after the release that empties the inline count. That is the last, unless
    /// the object is confined and has spilled.
    pub(super) deallocate: unsafe fn(NonNull<u8>),
    /// Its own fields, in the order that they are dropped.
    pub(super) members: &'static [Member],
    /// Present if it or an ancestor has a link among its members.
    pub(super) chain: Option<Chain>,
}

impl Descriptor {
    /// Another class that differs only in its name.
    #[cfg(feature = "objc-abi")]
    pub(crate) fn renamed(&self, name: &'static str) -> Self {
        Self { name, ..*self }
    }

    /// This class, then each of its ancestors.
    #[inline]
    pub(crate) fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |class| class.superclass)
    }

    /// Written out, since `lineage` would test even the first class for being there.
    #[inline]
    pub(crate) fn is_kind_of(&self, wanted: TypeId) -> bool {
        let mut class = self;
        while class.type_id != wanted {
            let Some(superclass) = class.superclass else { return false };
            class = superclass;
        }
        true
    }
}

/// What a loop needs in order to destroy an object whose type it does not know.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    /// A `fn(&C, &mut Panics)`.
    pub(super) run_hooks: ErasedFn,
    pub(super) shape: Shape,
}

/// One field of a class.
#[derive(Clone, Copy)]
pub struct Member {
    pub(crate) offset: usize,
    pub(crate) ending: Ending,
}

/// How a field ends. Each function takes the field's address, and uses the field up.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Nothing,
    /// Its type's `drop_in_place`.
    Drop(ErasedFn),
    /// All that its drop would do is release one reference, which this gives instead. The field has
    /// room for a pointer.
    Link(unsafe fn(*mut u8) -> Option<NonNull<u8>>),
}
