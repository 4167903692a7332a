//! Tells a +0 function whether its caller is `#[ownership]` code.
//!
//! Answers come from `bodies`, and are cached by the address of the call's location. They are
//! forgotten whenever a body is loaded or unloaded, since another library may take that address.
//! A wrong answer changes when an object dies, and never whether memory is safe.

use std::panic::Location;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::bodies::{Bodies, Link, Registration};
use crate::platform::lock::locks;
use crate::platform::os;

const CACHE_SLOTS: usize = 1 << 16;
const SLOTS_PER_PART: usize = CACHE_SLOTS / u128::BITS as usize;
const CLAIMS: usize = 1;

/// The linker lays locations side by side, so they share a slot only when half a megabyte apart,
/// and only the pages that are used take memory. It is written only under the lock of [`KNOWN`].
static CACHE: [AtomicUsize; CACHE_SLOTS] = [const { AtomicUsize::new(0) }; CACHE_SLOTS];

static CHAINS: [Link; 1 << 13] = [const { Link::end() }; _];

struct Known {
    bodies: Bodies,
    /// One bit for each part of the cache that holds an answer.
    cached_parts: u128,
}

locks! {
    /// Its holder allocates nothing.
    static KNOWN: [Known; 1] = Known { bodies: Bodies::new(&CHAINS), cached_parts: 0 }, Leaf;
}

#[inline(always)]
pub(crate) fn claims(site: &'static Location<'static>) -> bool {
    // A cast and a constant, because a debug build would call `addr` and `align_of`.
    let address = &raw const *site as usize;
    let slot = &CACHE[address / const { align_of::<Location>() } % CACHE_SLOTS];
    match slot.load(Relaxed) ^ address {
        CLAIMS => true,
        0 => false,
        _ => look_up(site, slot),
    }
}

#[cold]
fn look_up(site: &'static Location<'static>, slot: &AtomicUsize) -> bool {
    let index = CACHE.element_offset(slot).expect("the slot is one of the cache's");
    let mut known = KNOWN.lock(0);
    let claims = known.bodies.cover(site.file(), (site.line(), site.column()));
    known.cached_parts |= 1 << (index / SLOTS_PER_PART);
    slot.store(std::ptr::from_ref(site).addr() | usize::from(claims), Relaxed);
    claims
}

impl Registration {
    /// Called as the body's library is loaded, and again as it is unloaded.
    pub fn load_or_unload(&'static self) {
        // The model checker's locks do not exist yet, and no model opens a pool.
        if cfg!(arc_loom) {
            return;
        }
        // WebAssembly unloads nothing, and may run a constructor at each call from the host.
        if self.is_loaded() && (cfg!(target_family = "wasm") || os::are_other_threads_killed()) {
            return;
        }
        let mut known = KNOWN.lock_while_loading(0);
        if self.is_loaded() {
            known.bodies.remove(self);
        } else {
            known.bodies.insert(self);
        }
        while known.cached_parts != 0 {
            let part = known.cached_parts.trailing_zeros() as usize;
            known.cached_parts ^= 1 << part;
            for slot in &CACHE[part * SLOTS_PER_PART..][..SLOTS_PER_PART] {
                slot.store(0, Relaxed);
            }
        }
    }
}
