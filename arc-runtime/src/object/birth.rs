//! How an object starts: its class's descriptor, its header and its memory.

use std::any::TypeId;
use std::ptr::NonNull;

use super::count::access::Counted;
use super::count::bias::domain::Domain;
use super::count::bias::policy;
use super::descriptor::{Chain, Descriptor, Ending, Member};
use super::erased::ErasedFn;
use super::events;
use super::header::{Counting, Header};
use super::instance::Instance;
use super::{isa, teardown};
use crate::platform::copies::Maker;
use crate::platform::panics::Panics;
use crate::platform::slabs::{self, Shape};

/// What follows from being an [`Instance`].
pub(crate) trait Described: Instance {
    const DESCRIPTOR: &'static Descriptor = &Descriptor {
        name: Self::NAME,
        type_id: TypeId::of::<Self::Public>(),
        superclass: Self::SUPERCLASS,
        behaviour: Self::BEHAVIOUR,
        is_thread_safe: Self::IS_THREAD_SAFE,
        has_hook: Self::HAS_HOOK,
        is_own_copy: Self::IS_OWN_COPY,
        watcher: Self::WATCHER,
        maker: Maker::THIS_COPY,
        deallocate: teardown::deallocate::<Self>,
        members: Self::MEMBERS,
        chain: if has_link(Self::MEMBERS, Self::SUPERCLASS) {
            let run_hooks = ErasedFn::new::<fn(&Self, &mut Panics)>(Self::run_hooks);
            Some(Chain { run_hooks, shape: Shape::of::<Self>() })
        } else {
            None
        },
    };
}

impl<T: Instance> Described for T {}

const fn has_link(mut members: &[Member], superclass: Option<&Descriptor>) -> bool {
    while let [member, rest @ ..] = members {
        if let Ending::Link(_) = member.ending {
            return true;
        }
        members = rest;
    }
    matches!(superclass, Some(Descriptor { chain: Some(_), .. }))
}

/// The header of a new object, with a count of one, and the domain that it joins.
#[inline(always)]
pub(crate) fn new_header(class: &'static Descriptor, counting: Counting) -> (Header, Domain) {
    match counting {
        Counting::Confined => (Header::new(class, 0, 0), Domain::NONE),
        Counting::Atomic => {
            let domain = policy::domain_for_new_object(&raw const *class as usize);
            (Header::new(class, isa::ATOMIC, domain.bits()), domain)
        }
    }
}

/// Moves a value to the heap, at +1.
///
/// # Safety
/// Its header is new, and is for its class. The caller writes any tail that its shape has.
#[inline(always)]
#[track_caller]
pub(crate) unsafe fn allocate<T: Instance>(value: T) -> NonNull<T> {
    let memory = slabs::allocate(&value.shape()).cast::<T>();
    // SAFETY: the memory is fresh and has the value's shape (I10), so now it is an object (I1).
    unsafe {
        memory.write(value);
        announce(memory.as_ptr());
    }
    memory
}

/// Tells watchers of a new object.
///
/// # Safety
/// The memory is from `slabs`, and has just been given a whole `T` on this thread.
#[inline(always)]
#[track_caller]
pub(crate) unsafe fn announce<T: Instance>(object: *mut T) {
    if events::ARE_WATCHED {
        // SAFETY: the caller holds the first reference (I2), and a `T` starts with its header (I1).
        events::allocated(unsafe { Counted::new(&*object.cast::<Header>(), T::COUNTING) });
    }
}
