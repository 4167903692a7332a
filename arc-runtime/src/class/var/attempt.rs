//! Makes a compound assignment one atomic step, though its operator runs under no lock.
//!
//! The operator works on a copy, which is stored only if no other thread has stored meanwhile;
//! otherwise it runs again. What the operator itself stores must not count, or it would never end.
//! So while a thread has an attempt open, it keeps a tally of its own stores. Nothing here points
//! into the stack, since a coroutine may end attempts out of order.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::ptr;

use crate::object::count::state_lock::{StateLock, Version};
use crate::platform::flat::FlatCell;
use crate::platform::sync::{per_thread, read_per_thread};

const HAS_TALLY: usize = 1;
const ONE_OPEN: usize = 2;

per_thread! {
    /// How many attempts are open, above `HAS_TALLY`.
    static STATE: FlatCell<usize> = FlatCell::new(0);
}

per_thread! {
    /// Stores, by the address of their cell. The last attempt to end empties it.
    static TALLY: ManuallyDrop<RefCell<BTreeMap<usize, usize>>> =
        ManuallyDrop::new(RefCell::new(BTreeMap::new()));
}

#[inline(always)]
fn state() -> usize {
    read_per_thread!(STATE, 0)
}

#[inline(always)]
fn set_state(value: usize) {
    let _ = STATE.try_with(
        #[inline(always)]
        |state| state.set(value),
    );
}

#[cold]
fn own_stores<T>(cell: &StateLock<T>) -> usize {
    TALLY.with(|tally| tally.borrow().get(&ptr::from_ref(cell).addr()).copied().unwrap_or(0))
}

/// An open attempt, which ends on every way out.
struct Open;

impl Drop for Open {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        fn forget_tally() {
            set_state(0);
            TALLY.with(|tally| tally.take());
        }
        match state().wrapping_sub(ONE_OPEN) {
            HAS_TALLY => forget_tally(),
            rest => set_state(rest),
        }
    }
}

/// Runs `operate` on what was read at `version`. It gives the version that the cell has now, unless
/// another thread has stored.
#[inline(always)]
pub(super) fn run<T, R>(
    cell: &StateLock<T>,
    version: Version,
    operate: impl FnOnce() -> R,
) -> (Version, R) {
    let outer = state();
    let before = if outer & HAS_TALLY == 0 { 0 } else { own_stores(cell) };
    set_state(outer.wrapping_add(ONE_OPEN));
    let open = Open;
    let result = operate();
    // Spelled out, so that around a plain addition the optimiser can drop all the counting.
    if state() & HAS_TALLY == 0 {
        set_state(state().wrapping_sub(ONE_OPEN));
        std::mem::forget(open);
        return (version, result);
    }
    (version.after(own_stores(cell).wrapping_sub(before)), result)
}

/// [`StateLock::swap_if`], with this thread's attempts told of the store.
#[inline(always)]
pub(super) fn swap_if<T: 'static>(
    cell: &StateLock<T>,
    expected: Option<Version>,
    value: T,
) -> Result<T, T> {
    let outcome = cell.swap_if(expected, value);
    if let Ok(_) = outcome {
        note_store(cell);
    }
    outcome
}

/// Stores whatever the version, and gives the old value.
#[inline(always)]
pub(super) fn swap<T: 'static>(cell: &StateLock<T>, value: T) -> T {
    let (Ok(old) | Err(old)) = swap_if(cell, None, value);
    old
}

#[inline(always)]
pub(super) fn note_store<T>(cell: &StateLock<T>) {
    #[cold]
    fn add_to_tally(cell: usize) {
        set_state(state() | HAS_TALLY);
        TALLY.with(|tally| *tally.borrow_mut().entry(cell).or_default() += 1);
    }
    if state() != 0 {
        add_to_tally(ptr::from_ref(cell).addr());
    }
}
