//! A page of the pool stack, laid out as Apple's is.

use std::alloc::{self, Layout};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use super::slot::{Slot, Token};
use crate::platform::report::fatal;

const SIZE: usize = 4096;
const SLOTS: usize = 505;
const MAGIC: [u8; 16] = *b"\xA1\xA1\xA1\xA1AUTORELEASE!";

#[repr(C, align(4096))]
struct Memory {
    magic: [u8; 16],
    next: *mut Slot,
    thread: usize,
    parent: Option<Page>,
    child: Option<Page>,
    depth: u32,
    high_water: u32,
    slots: [MaybeUninit<Slot>; SLOTS],
}

const _: () = assert!(size_of::<Memory>() == SIZE && std::mem::offset_of!(Memory, slots) == 56);

/// A live page of this thread. The stack uses none after freeing it (I8).
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub(super) struct Page(NonNull<Memory>);

/// A getter, and perhaps a setter, for a header field.
macro_rules! field {
    ($name:ident: $type:ty $(, $setter:ident)?) => {
        #[inline(always)]
        pub(super) fn $name(self) -> $type {
            // SAFETY: the page is live and this thread's (I8).
            unsafe { (*self.0.as_ptr()).$name }
        }
        $(
            #[inline(always)]
            pub(super) fn $setter(self, value: $type) {
                // SAFETY: the page is live and this thread's (I8).
                unsafe { (*self.0.as_ptr()).$name = value }
            }
        )?
    };
}

impl Page {
    field!(magic: [u8; 16], set_magic);
    field!(next: *mut Slot, set_next);
    field!(thread: usize, set_thread);
    field!(parent: Option<Page>, set_parent);
    field!(child: Option<Page>, set_child);
    field!(depth: u32, set_depth);
    field!(high_water: u32, set_high_water);

    pub(super) fn new(parent: Option<Self>, thread: usize) -> Self {
        let layout = Layout::new::<Memory>();
        // SAFETY: a page is not zero-sized (I8).
        let memory = NonNull::new(unsafe { alloc::alloc(layout) })
            .unwrap_or_else(|| alloc::handle_alloc_error(layout));
        memory.expose_provenance();
        let page = Self(memory.cast());
        page.set_magic(MAGIC);
        page.set_next(page.first_slot());
        page.set_thread(thread);
        page.set_parent(parent);
        page.set_child(None);
        page.set_depth(parent.map_or(0, |parent| parent.depth().saturating_add(1)));
        page.set_high_water(parent.map_or(0, Self::high_water));
        if let Some(parent) = parent {
            parent.check_fully(thread);
            parent.set_child(Some(page));
        }
        page
    }

    /// Joins its neighbours and frees it.
    ///
    /// # Safety
    /// It is not used again.
    pub(super) unsafe fn free(self, thread: usize) {
        self.check_fully(thread);
        if let Some(parent) = self.parent() {
            parent.set_child(self.child());
        }
        if let Some(child) = self.child() {
            child.set_parent(self.parent());
        }
        self.set_magic([0; 16]);
        // SAFETY: `new` allocated it with this layout, and the caller lets go of it (I8).
        unsafe { alloc::dealloc(self.0.as_ptr().cast(), Layout::new::<Memory>()) }
    }

    /// # Safety
    /// The token is of an open pool of this thread, and not a placeholder.
    pub(super) unsafe fn holding(token: Token) -> Self {
        // SAFETY: a boundary lies inside its page, which is aligned to its size (I8).
        Self(unsafe {
            NonNull::new_unchecked(token.slot().map_addr(|address| address & !(SIZE - 1)).cast())
        })
        .checked()
    }

    /// Checks the first word of the magic.
    #[inline(always)]
    pub(super) fn checked(self) -> Self {
        // SAFETY: the page is live, and starts with its magic (I8).
        if unsafe { self.0.cast::<u32>().read() } != 0xA1A1_A1A1 {
            self.corrupt();
        }
        self
    }

    pub(super) fn is_intact(self, thread: usize) -> bool {
        self.magic() == MAGIC && self.thread() == thread
    }

    fn check_fully(self, thread: usize) {
        if !self.is_intact(thread) {
            self.corrupt();
        }
    }

    #[cold]
    #[inline(never)]
    fn corrupt(self) -> ! {
        fatal(self.describe_corruption())
    }

    pub(super) fn describe_corruption(self) -> String {
        format!(
            "autorelease pool page {:#x} is corrupt: its magic is \"{}\" (should be \"{}\") and \
             its thread is {:#x}",
            self.address(),
            self.magic().escape_ascii(),
            MAGIC.escape_ascii(),
            self.thread(),
        )
    }

    pub(super) fn address(self) -> usize {
        self.0.addr().get()
    }

    #[inline(always)]
    pub(super) fn first_slot(self) -> *mut Slot {
        // SAFETY: the page is live, so its fields are in bounds (I8).
        unsafe { &raw mut (*self.0.as_ptr()).slots }.cast()
    }

    #[inline(always)]
    pub(super) fn used(self) -> usize {
        (self.next().addr() - self.first_slot().addr()) / size_of::<Slot>()
    }

    #[inline(always)]
    pub(super) fn is_full(self) -> bool {
        self.next() == self.first_slot().wrapping_add(SLOTS)
    }

    /// After a pop that ends on this page, may it keep an empty child?
    #[inline(always)]
    pub(super) fn keeps_spare(self) -> bool {
        self.used() >= SLOTS / 2
    }

    /// The newest used slot.
    #[inline(always)]
    pub(super) fn top(self) -> Option<*mut Slot> {
        (self.next() != self.first_slot()).then(|| self.next().wrapping_sub(1))
    }

    /// # Safety
    /// The page is not full.
    #[inline(always)]
    pub(super) unsafe fn push(self, slot: Slot) -> Token {
        let next = self.next();
        // SAFETY: there is room, so `next` is inside the page (I8).
        unsafe { next.write(slot) };
        self.set_next(next.wrapping_add(1));
        Token(next.addr())
    }

    /// # Safety
    /// `top` is the page's newest used slot.
    #[inline(always)]
    pub(super) unsafe fn remove(self, top: *mut Slot) {
        // SAFETY: a used slot is inside the page (I8).
        unsafe { top.write(Slot::SCRIBBLE) };
        self.set_next(top);
    }

    /// The used slots from an index on, oldest first.
    pub(super) fn slots_from(self, index: usize) -> impl Iterator<Item = *mut Slot> {
        (index..self.used()).map(move |index| self.first_slot().wrapping_add(index))
    }

    /// This page and all later ones.
    pub(super) fn onwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |page| page.child())
    }

    /// This page and all earlier ones, ending with the cold page.
    pub(super) fn backwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |page| page.parent())
    }
}
