//! The table of one thread's states, under a key of our own.
//!
//! A state is freed only by [`end`], which the system calls with no frame of ours on the stack. A
//! state that anything may still refer to then says so, and is kept (I14).

use std::alloc::{GlobalAlloc, Layout, System, handle_alloc_error};
use std::any::Any;
use std::cell::Cell;
use std::ptr::{self, NonNull};

use super::{Finish, Layer, ThreadState};
use crate::platform::os::thread_key::ThreadKey;

const LAYERS: usize = Layer::RunLoop as usize + 1;
/// POSIX promises four rounds of destructors, and the sanitizers end a thread in the last.
const MOST_CALLS: u8 = 3;

#[derive(Clone, Copy)]
struct Listed {
    state: NonNull<dyn Any>,
    finish: fn(u8) -> Finish,
}

#[derive(Default)]
struct Table {
    states: [Cell<Option<Listed>>; LAYERS],
    calls: Cell<u8>,
}

// SAFETY: it is set only to null or to its own thread's table, which is what `end` takes (I14).
static TABLE: ThreadKey = unsafe { ThreadKey::new(end) };

/// From the system's allocator, as std's own thread-locals are: the global one may need those.
fn allocate<T: Default>() -> NonNull<T> {
    let layout = const {
        assert!(size_of::<T>() != 0);
        Layout::new::<T>()
    };
    // SAFETY: the size is not zero, and the write goes to memory of the value's own layout (I10).
    unsafe {
        let memory = NonNull::new(System.alloc(layout).cast::<T>());
        let memory = memory.unwrap_or_else(|| handle_alloc_error(layout));
        memory.write(T::default());
        memory
    }
}

/// # Safety
/// The value is from [`allocate`], and nothing uses it again.
unsafe fn free<T: ?Sized>(value: NonNull<T>) {
    // SAFETY: `allocate` wrote the value into memory of this layout (I10).
    unsafe {
        let layout = Layout::for_value(value.as_ref());
        value.drop_in_place();
        System.dealloc(value.as_ptr().cast(), layout);
    }
}

impl Table {
    /// This thread's, which is made if there is none.
    fn current() -> &'static Self {
        let table = NonNull::new(TABLE.get().cast()).unwrap_or_else(|| {
            let table = allocate::<Self>();
            TABLE.set(table.as_ptr().cast());
            table
        });
        // SAFETY: `end` takes a table off the key before it frees it (I14).
        unsafe { table.as_ref() }
    }
}

#[cold]
#[inline(never)]
pub(super) fn find_or_make<T: ThreadState>() -> &'static T {
    let place = &Table::current().states[T::LAYER as usize];
    let listed =
        place.get().unwrap_or_else(|| Listed { state: allocate::<T>(), finish: finish::<T> });
    place.set(Some(listed));
    // SAFETY: the state stays until `end` has unlisted it (I14).
    let state = unsafe { listed.state.as_ref() }.downcast_ref();
    let state = state.expect("a layer has one type of state");
    T::cache(Some(state));
    state
}

fn finish<T: ThreadState>(round: u8) -> Finish {
    let finish = T::current().finish(round);
    if finish == Finish::Done {
        T::cache(None);
    }
    finish
}

/// # Safety
/// The table is this thread's, which is ending.
unsafe extern "C" fn end(pointer: *mut std::ffi::c_void) {
    let Some(pointer) = NonNull::new(pointer.cast::<Table>()) else { return };
    // The system has cleared the key. Setting it lets user code find the table, and asks for
    // another call in the next round.
    TABLE.set(pointer.as_ptr().cast());
    let table = Table::current();
    let try_to_end = |place: &Cell<Option<Listed>>| {
        let is_done = |listed: &Listed| (listed.finish)(table.calls.get()) == Finish::Done;
        let Some(listed) = place.get().filter(is_done) else { return false };
        place.set(None);
        // SAFETY: the state has said that nothing refers to it, and neither the cache nor the table
        // does any longer (I14).
        unsafe { free(listed.state) };
        true
    };
    // User code that one state runs may start a state that has ended already.
    while table.states.iter().rev().filter(|place| try_to_end(place)).count() != 0 {}

    table.calls.update(|calls| calls + 1);
    if table.calls.get() == MOST_CALLS || table.states.iter().all(|place| place.get().is_none()) {
        TABLE.set(ptr::null_mut());
        // SAFETY: the key no longer names it, and a state that is left does not refer to it (I14).
        unsafe { free(pointer) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::thread::{Cached, cached};

    #[derive(Default)]
    struct DoneInItsSecondRound(Cell<bool>);

    cached!(DoneInItsSecondRound);

    impl ThreadState for DoneInItsSecondRound {
        const LAYER: Layer = Layer::RunLoop;

        fn finish(&self, _round: u8) -> Finish {
            if self.0.replace(true) { Finish::Done } else { Finish::NotYet }
        }
    }

    /// It is freed next, and a later destructor may look for it again.
    #[test]
    fn a_state_stays_cached_until_it_is_done() {
        assert!(finish::<DoneInItsSecondRound>(0) == Finish::NotYet);
        assert!(DoneInItsSecondRound::cached().is_some());
        assert!(finish::<DoneInItsSecondRound>(1) == Finish::Done);
        assert!(DoneInItsSecondRound::cached().is_none());
    }
}
