//! Weak references that are made before their object.
//!
//! Their entry starts as a dead object's does, and so loads nil. No object exists until the value
//! is whole, so a construction that fails has only a weak reference to give up.

use std::ptr::NonNull;

use super::weak::entry::EntryRef;
use super::weak::word::{OwnedWeak, WeakWord};
use crate::object::birth::{self, Described};
use crate::object::count::access::CountedAs;
use crate::object::header::{Counting, Header};
use crate::object::instance::Instance;
use crate::platform::slabs;

/// Makes an object, at +1, from its header and a weak reference that is nil until then.
///
/// # Safety
/// `build` gives a value that starts with that header, and has no tail.
#[inline]
#[track_caller]
pub(crate) unsafe fn allocate_cyclic<T: Instance>(
    build: impl FnOnce(Header, OwnedWeak) -> T,
) -> NonNull<T> {
    // SAFETY: the caller's promise is the one that this asks for, and a `T` is counted that way (I1).
    unsafe {
        match T::COUNTING {
            Counting::Confined => allocate_counted_as::<false, T>(build),
            Counting::Atomic => allocate_counted_as::<true, T>(build),
        }
    }
}

/// # Safety
/// `build` gives a value that starts with that header, and has no tail. A `T` is counted that way.
#[inline(always)]
#[track_caller]
unsafe fn allocate_counted_as<const IS_ATOMIC: bool, T: Instance>(
    build: impl FnOnce(Header, OwnedWeak) -> T,
) -> NonNull<T> {
    let (header, domain) = birth::new_header(T::DESCRIPTOR, T::COUNTING);
    // SAFETY: the entry starts with two references, one for each word, and the object's keeps it to
    // the end (I6).
    let (entry, the_objects, the_callers) = unsafe {
        let entry = EntryRef::<IS_ATOMIC>::allocate(0, domain);
        let word = WeakWord::naming(entry).bits();
        (entry, OwnedWeak::from_bits(word), OwnedWeak::from_bits(word))
    };
    let value = build(header, the_callers);
    let memory = slabs::allocate(&value.shape()).cast::<T>();
    // SAFETY: the memory is fresh and has the value's shape (I10), so now it is an object (I1). It
    // has no entry yet, and takes over its reference to this one, which is of its domain (I6).
    unsafe {
        memory.write(value);
        CountedAs::new(memory.as_ptr().cast()).try_attach(entry);
        the_objects.into_bits();
        birth::announce(memory.as_ptr());
    }
    let _ = entry.update(|_nil| Some(memory.addr().get()));
    memory
}
