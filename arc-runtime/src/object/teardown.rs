//! What follows the last release, in bounded stack space.

use std::alloc::Layout;
use std::cell::Cell;

use super::descriptor::Instance;
use super::events::{self, Event};
use super::header::Header;
use super::isa::{DEALLOCATING, HAS_ASSOCIATIONS, Isa, WEAKLY_REFERENCED};
use super::raw::RawObject;
use super::side_table::associations;
use super::{count, weak};
use crate::platform::block_cache;
use crate::platform::panics::Panics;
use crate::platform::sync::per_thread;

/// Teardowns nest this deep; the next becomes a loop over whatever dies beneath it.
const MAX_DEPTH: usize = 32;

/// Dead objects wait here, linked through their headers, so queueing allocates nothing.
struct Backlog {
    depth: Cell<usize>,
    is_running: Cell<bool>,
    head: Cell<usize>,
    /// The last to be queued by the object now being destroyed. Its siblings go behind it and ahead
    /// of older entries, so hooks start in the order that recursion would give.
    cursor: Cell<usize>,
}

per_thread! {
    static BACKLOG: Backlog = Backlog {
        depth: Cell::new(0),
        is_running: Cell::new(false),
        head: Cell::new(0),
        cursor: Cell::new(0),
    };
}

/// # Safety
/// The caller made the last release of this `T`, and has run no other code since.
pub(super) unsafe fn deallocate<T: Instance>(header: &Header) {
    /// Apart, so that the usual path saves no registers.
    #[inline(never)]
    unsafe fn weakly_referenced<T: Instance>(header: &Header) {
        // SAFETY: as below (I6).
        unsafe {
            weak::clear(header, T::COUNTING);
            deallocate_unreachable::<T>(header);
        }
    }
    // SAFETY: no reference is left (I2), and none can be made once weak ones are cleared (I6).
    unsafe {
        if header.snapshot().has(WEAKLY_REFERENCED) {
            weakly_referenced::<T>(header);
        } else {
            deallocate_unreachable::<T>(header);
        }
    }
}

#[inline(always)]
unsafe fn deallocate_unreachable<T: Instance>(header: &Header) {
    // SAFETY: the caller has the object to itself (I2).
    unsafe {
        if T::HAS_HOOK || T::NEEDS_DROP || header.snapshot().has(HAS_ASSOCIATIONS) {
            return deallocate_with_user_code::<T>(header);
        }
        events::object(Event::Dealloc, RawObject::from_header(header));
        free(header, header.allocation::<T>().as_ref().layout());
    }
}

#[inline(never)]
unsafe fn deallocate_with_user_code<T: Instance>(header: &Header) {
    let mut panics = Panics::default();
    // SAFETY: the caller has the object to itself (I2).
    unsafe {
        let depth = BACKLOG.with(|backlog| backlog.depth.get());
        if depth < MAX_DEPTH {
            BACKLOG.with(|backlog| backlog.depth.set(depth + 1));
            destroy::<T>(header, &mut panics);
            BACKLOG.with(|backlog| backlog.depth.set(backlog.depth.get() - 1));
        } else {
            BACKLOG.with(|backlog| backlog.destroy_in_turn(header, &mut panics));
        }
    }
    panics.resume();
}

/// Hooks, fields, associations, memory.
///
/// # Safety
/// The object is a `T` with no references, strong or weak.
#[inline(always)]
pub(super) unsafe fn destroy<T: Instance>(header: &Header, panics: &mut Panics) {
    let this = header.allocation::<T>();
    // SAFETY: the header is ours alone, except while the hook may share it; the count that
    // `deallocating` sets keeps the object alive over that time (I2).
    unsafe {
        let isa = Isa(header.isa.get_plain());
        header.isa.set_plain(isa.deallocating().0);
        if !isa.has(DEALLOCATING) {
            events::object(Event::Dealloc, RawObject::from_header(header));
            if T::HAS_HOOK {
                this.as_ref().run_hooks(panics);
                if !count::release(header, T::COUNTING) {
                    // The hook kept `self`. The last of its new owners comes back here.
                    return;
                }
                header.isa.set_plain(Isa(header.isa.get_plain()).deallocating().0);
            }
        }
        let layout = this.as_ref().layout();
        T::drop_fields(this, panics);
        // Dropping borrowed the whole object mutably, so the header is fetched afresh.
        let header = this.cast::<Header>().as_ref();
        if header.snapshot().has(HAS_ASSOCIATIONS) {
            associations::release_all_at_death(header.address(), panics);
        }
        free(header, layout);
    }
}

#[inline(always)]
unsafe fn free(header: &Header, layout: Layout) {
    // SAFETY: the object is destroyed, and the layout is the one it was allocated with (I7).
    unsafe {
        events::object(Event::Free, RawObject::from_header(header));
        block_cache::free(header.allocation(), layout);
    }
}

impl Backlog {
    #[cold]
    #[inline(never)]
    unsafe fn destroy_in_turn(&self, header: &Header, panics: &mut Panics) {
        // SAFETY: queued objects have no references, so their headers are this thread's alone (I2).
        unsafe {
            let next = match self.cursor.replace(header.address()) {
                0 => self.head.replace(header.address()),
                cursor => {
                    let link = &Header::at(cursor).extension;
                    let next = link.get_plain();
                    link.set_plain(header.address());
                    next
                }
            };
            header.extension.set_plain(next);
            if self.is_running.replace(true) {
                return;
            }
            while self.head.get() != 0 {
                let header = Header::at(self.head.get());
                self.head.set(header.extension.get_plain());
                self.cursor.set(0);
                // The link overwrote the domain; zero is the shared one, which suits any object.
                header.extension.set_plain(0);
                (header.class().destroy)(header, panics);
            }
            self.is_running.set(false);
        }
    }
}
