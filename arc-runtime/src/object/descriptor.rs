//! What the runtime knows of a class.

use std::alloc::Layout;
use std::any::TypeId;
use std::ptr::NonNull;

use super::count::access::Counting;
use super::header::Header;
use super::teardown;
#[cfg(feature = "diagnostics")]
use super::{events::Trace, inspector::Inspector, raw::RawObject};
use crate::platform::panics::Panics;

/// One for each class, though the compiler may copy it: compare type ids, not addresses.
#[repr(align(128))]
pub struct Descriptor {
    pub(crate) name: &'static str,
    pub(crate) type_id: TypeId,
    pub(crate) superclass: Option<&'static Descriptor>,
    pub(crate) is_thread_safe: bool,
    pub(crate) has_hook: bool,
    #[allow(dead_code, reason = "only the C interface copies an object without knowing its type")]
    pub(crate) is_own_copy: bool,
    /// Called by the last release.
    pub(super) deallocate: unsafe fn(&Header),
    /// The part of `deallocate` that a deep teardown puts off.
    pub(super) destroy: unsafe fn(&Header, &mut Panics),
    #[cfg(feature = "diagnostics")]
    pub(crate) inspect: unsafe fn(RawObject, &mut Inspector),
    #[cfg(feature = "diagnostics")]
    pub(crate) trace: Trace,
}

impl Descriptor {
    #[inline]
    pub(crate) fn is_kind_of(&self, class: TypeId) -> bool {
        std::iter::successors(Some(self), |class| class.superclass)
            .any(|ancestor| ancestor.type_id == class)
    }
}

/// The type of a whole heap allocation.
///
/// # Safety
/// It starts with a [`Header`]. `Public` and each superclass may be read at the same address. If
/// `Public` can be `Send` or `Sync`, counting is atomic; if `IS_THREAD_SAFE`, the type is both.
pub(crate) unsafe trait Instance: Sized + 'static {
    /// The type that a downcast finds.
    type Public: 'static;

    const NAME: &'static str;
    const COUNTING: Counting;
    const IS_THREAD_SAFE: bool = matches!(Self::COUNTING, Counting::Atomic);
    /// It never changes, so a retain serves as a copy.
    const IS_OWN_COPY: bool = false;
    const SUPERCLASS: Option<&'static Descriptor> = None;
    const HAS_HOOK: bool = false;
    const NEEDS_DROP: bool = std::mem::needs_drop::<Self>();

    const DESCRIPTOR: &'static Descriptor = &Descriptor {
        name: Self::NAME,
        type_id: TypeId::of::<Self::Public>(),
        superclass: Self::SUPERCLASS,
        is_thread_safe: Self::IS_THREAD_SAFE,
        has_hook: Self::HAS_HOOK,
        is_own_copy: Self::IS_OWN_COPY,
        deallocate: teardown::deallocate::<Self>,
        destroy: teardown::destroy::<Self>,
        // SAFETY: it is called on a live object of this class (I7).
        #[cfg(feature = "diagnostics")]
        inspect: |object, inspector| unsafe { object.cast::<Self>().as_ref() }.inspect(inspector),
        #[cfg(feature = "diagnostics")]
        trace: Self::TRACE,
    };

    /// Sends an event to `tracing`. Each class has a function, since a target must be a constant.
    #[cfg(feature = "diagnostics")]
    const TRACE: Trace = crate::__trace_as!("class");

    /// Shows the references that it holds.
    #[cfg(feature = "diagnostics")]
    fn inspect(&self, _inspector: &mut Inspector) {}

    /// Of the allocation, which may have a tail.
    #[inline(always)]
    fn layout(&self) -> Layout {
        Layout::new::<Self>()
    }

    /// Runs with every field intact.
    #[inline(always)]
    fn run_hooks(&self, _panics: &mut Panics) {}

    /// # Safety
    /// The fields are not used again.
    #[inline(always)]
    unsafe fn drop_fields(this: NonNull<Self>, panics: &mut Panics) {
        // SAFETY: the last reference is gone, so nothing borrows the fields (I2).
        panics.catch(|| unsafe { this.drop_in_place() });
    }

    #[inline(always)]
    fn new_header() -> Header {
        Header::new(Self::DESCRIPTOR, Self::COUNTING)
    }
}
