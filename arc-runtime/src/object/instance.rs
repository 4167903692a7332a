//! What the runtime asks of a type in order to keep objects of it.

use super::behaviour::Behaviour;
use super::descriptor::{Descriptor, Member};
use super::header::Counting;
use crate::platform::panics::Panics;
use crate::platform::slabs::Shape;
use crate::watch::Watcher;

/// The type of a whole heap allocation.
///
/// # Safety
/// It starts with a `Header`. `Public` and each superclass may be read at the same address. If
/// `Public` can be `Send` or `Sync`, counting is atomic; if `IS_THREAD_SAFE`, the type is both. If
/// any class of its lineage lists a link, then ending all their members is the same as
/// `drop_fields`, and it has no tail. `WATCHER` and `BEHAVIOUR` are for this type.
pub(crate) unsafe trait Instance: Sized + 'static {
    /// The type that a downcast finds.
    type Public: 'static;

    const NAME: &'static str;
    const COUNTING: Counting;
    const WATCHER: Watcher;
    const IS_THREAD_SAFE: bool = matches!(Self::COUNTING, Counting::Atomic);
    /// It never changes, so a retain serves as a copy.
    const IS_OWN_COPY: bool = false;
    const SUPERCLASS: Option<&'static Descriptor> = None;
    const BEHAVIOUR: Behaviour = Behaviour::NONE;
    const MEMBERS: &'static [Member] = &[];
    const HAS_HOOK: bool = false;
    const NEEDS_DROP: bool = std::mem::needs_drop::<Self>();

    /// Of the allocation, which may have a tail.
    #[inline(always)]
    fn shape(&self) -> Shape {
        const { Shape::of::<Self>() }
    }

    /// Runs with every field intact.
    #[inline(always)]
    fn run_hooks(&self, _panics: &mut Panics) {}

    /// # Safety
    /// Nothing borrows the fields, and they are not used again.
    #[inline(always)]
    unsafe fn drop_fields(this: *mut Self, panics: &mut Panics) {
        // SAFETY: the caller is done with the fields (I2).
        panics.catch(|| unsafe { std::ptr::drop_in_place(this) });
    }
}
