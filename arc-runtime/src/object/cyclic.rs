//! Weak references that are made before their object.
//!
//! Their entry starts as a dead object's does, and so loads nil. No object exists until the value
//! is whole, so a construction that fails has only a weak reference to give up.

use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

use super::weak::entry::WeakEntry;
use super::weak::protocol::EntryRef;
use super::weak::word::{OwnedWeak, WeakWord};
use crate::object::birth::{self, Described};
use crate::object::count::access::{Counted, Which};
use crate::object::header::Header;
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
    let header = birth::new_header(T::DESCRIPTOR, T::COUNTING).0;
    // SAFETY: only this thread has the header, which is read for its domain (I3). The entry starts
    // with two references, one for each word, and the object's keeps it to the end (I6).
    let (entry, the_objects, the_callers) = unsafe {
        let address = EntryRef::allocate(Counted::new(&header, T::COUNTING)).get().address();
        let entry = Counted::new(WeakEntry::at(address), T::COUNTING);
        entry.get().object.store(0, Relaxed);
        let word = WeakWord::naming(entry).bits();
        (entry, OwnedWeak::from_bits(word), OwnedWeak::from_bits(word))
    };
    let value = build(header, the_callers);
    let memory = slabs::allocate(&value.shape()).cast::<T>();
    // SAFETY: the memory is fresh and has the value's shape (I10), so now it is an object (I1). It
    // has no entry yet, and takes over its reference to this one (I6).
    unsafe {
        memory.write(value);
        Counted::new(memory.cast::<Header>().as_ref(), T::COUNTING).try_attach(entry);
        the_objects.into_bits();
        birth::announce(memory.as_ptr());
    }
    let _ = entry.update(Which::Main, |_nil| Some(memory.addr().get()));
    memory
}
