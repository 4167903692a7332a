//! A page of the pool stack, laid out as Apple's is.

use std::mem::MaybeUninit;
use std::ptr::NonNull;

use super::slot::{Slot, Token};
use crate::platform::report::fatal;
use crate::platform::slabs::{self, Shape};

const SIZE: usize = 4096;
const SHAPE: &Shape = &Shape::of::<Memory>();
const SLOTS: usize = if usize::BITS == 64 { 505 } else { 1014 };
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

const _: () = assert!(std::mem::offset_of!(Memory, slots) + SLOTS * size_of::<Slot>() == SIZE);

/// A live page of this thread. The stack uses none after freeing it (I8).
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub(super) struct Page(NonNull<Memory>);

/// A used slot of a live page. The stack keeps none over a release, which may do anything (I8).
#[derive(Clone, Copy)]
pub(super) struct Place(*mut Slot);

impl Place {
    /// # Safety
    /// The token is of an open pool of this thread, and is not a placeholder.
    #[inline(always)]
    pub(super) unsafe fn of_boundary(token: Token) -> Self {
        Self(std::ptr::with_exposed_provenance_mut(token.0))
    }

    #[inline(always)]
    pub(super) fn get(self) -> Slot {
        // SAFETY: a used slot is inside its page, and was written by `try_push` (I8).
        unsafe { *self.0 }
    }

    #[inline(always)]
    pub(super) fn set(self, slot: Slot) {
        // SAFETY: a used slot is inside its page, which is this thread's (I8).
        unsafe { *self.0 = slot }
    }

    #[inline(always)]
    pub(super) fn address(self) -> usize {
        self.0.addr()
    }

    /// Its page, which is aligned to its size, and its index there.
    pub(super) fn position(self) -> (Page, usize) {
        let start = NonNull::new(self.0.map_addr(|address| address & !(SIZE - 1)));
        let page = Page(start.expect("no page is at zero").cast()).checked();
        (page, (self.address() - page.first_slot().addr()) / size_of::<Slot>())
    }
}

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
        let page = Self(slabs::allocate(SHAPE).cast());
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
        // SAFETY: `new` allocated it with this shape, and the caller lets go of it (I8).
        unsafe { slabs::free(self.0.cast(), SHAPE) }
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
        self.0.as_ptr().wrapping_byte_add(const { std::mem::offset_of!(Memory, slots) }).cast()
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
    pub(super) fn top(self) -> Option<Place> {
        if self.next() == self.first_slot() {
            None
        } else {
            Some(Place(self.next().wrapping_sub(1)))
        }
    }

    /// Gives the slot's address, unless the page is full.
    #[inline(always)]
    pub(super) fn try_push(self, slot: Slot) -> Option<Token> {
        if self.is_full() {
            return None;
        }
        let next = self.next();
        Place(next).set(slot);
        self.set_next(next.wrapping_add(1));
        Some(Token(next.addr()))
    }

    /// Takes the page's newest used slot off it.
    #[inline(always)]
    pub(super) fn remove(self, top: Place) {
        top.set(Slot::SCRIBBLE);
        self.set_next(top.0);
    }

    /// The used slots from an index on, oldest first.
    pub(super) fn slots_from(self, index: usize) -> impl Iterator<Item = Place> {
        (index..self.used()).map(move |index| Place(self.first_slot().wrapping_add(index)))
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
