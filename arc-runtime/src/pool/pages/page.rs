//! A page of the pool stack, laid out as Apple's is.
//!
//! Only `Page::new` makes one and only `Page::free` ends one. The slots below its `next` have been
//! written (I8).

use std::mem::MaybeUninit;
use std::ptr::NonNull;

use super::Pages;
use super::open::OpenPool;
use super::slot::{Slot, Token};
use crate::platform::flat::{self, FlatCell};
use crate::platform::report::fatal;
use crate::platform::slabs::{self, Shape};

const SIZE: usize = 4096;
const SHAPE: &Shape = &Shape::of::<Memory>();
const SLOTS: usize = if usize::BITS == 64 { 505 } else { 1014 };
const MAGIC_WORD: u32 = 0xA1A1_A1A1;
const MAGIC_TEXT: [u8; 12] = *b"AUTORELEASE!";

#[repr(C, align(4096))]
struct Memory {
    head: Head,
    slots: [MaybeUninit<Slot>; SLOTS],
}

#[repr(C)]
struct Head {
    magic_word: FlatCell<u32>,
    magic_text: FlatCell<[u8; 12]>,
    next: FlatCell<*mut Slot>,
    thread: usize,
    parent: FlatCell<Option<Page>>,
    child: FlatCell<Option<Page>>,
    depth: u32,
    high_water: FlatCell<u32>,
}

const _: () = assert!(std::mem::offset_of!(Memory, slots) + SLOTS * size_of::<Slot>() == SIZE);

/// A live page of this thread, by the rules of [`super`].
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub(super) struct Page(NonNull<Memory>);

/// A used slot of a live page, by the same rules.
#[derive(Clone, Copy)]
pub(super) struct Place(*mut Slot);

impl Place {
    /// Where the pool's boundary is, unless it is a placeholder.
    #[inline(always)]
    pub(super) fn of_boundary(pool: OpenPool) -> Option<Self> {
        if pool.is_placeholder() {
            return None;
        }
        Some(Self(std::ptr::with_exposed_provenance_mut(pool.address())))
    }

    #[inline(always)]
    fn cell(&self) -> &FlatCell<Slot> {
        // SAFETY: a used slot is inside its page, which is this thread's (I8). The cell is
        // transparent, and a slot is read only after `try_push` has written it.
        unsafe { flat::borrow(self.0 as *const FlatCell<Slot>) }
    }

    #[inline(always)]
    pub(super) fn get(self) -> Slot {
        self.cell().get()
    }

    #[inline(always)]
    pub(super) fn set(self, slot: Slot) {
        self.cell().set(slot);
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

/// The newest used slot of a page.
pub(super) struct Top {
    page: Page,
    pub(super) place: Place,
}

impl Top {
    /// Takes the slot off its page.
    #[inline(always)]
    pub(super) fn remove(self) {
        self.place.set(Slot::SCRIBBLE);
        self.page.head().next.set(self.place.0);
    }
}

impl Page {
    pub(super) fn new(parent: Option<Self>, owner: &Pages) -> Self {
        let thread = owner.thread();
        owner.count.update(|count| count + 1);
        let page = Self(slabs::allocate(SHAPE).cast());
        let head = Head {
            magic_word: FlatCell::new(MAGIC_WORD),
            magic_text: FlatCell::new(MAGIC_TEXT),
            next: FlatCell::new(page.first_slot()),
            thread,
            parent: FlatCell::new(parent),
            child: FlatCell::new(None),
            depth: parent.map_or(0, |parent| parent.head().depth.saturating_add(1)),
            high_water: FlatCell::new(parent.map_or(0, Self::high_water)),
        };
        // SAFETY: the memory is fresh, and has the shape of a page, which starts with its head (I10).
        unsafe { page.0.cast().write(head) };
        if let Some(parent) = parent {
            parent.check_fully(thread);
            parent.head().child.set(Some(page));
        }
        page
    }

    #[inline(always)]
    fn head(&self) -> &Head {
        // SAFETY: the page is live and this thread's (I8), and `new` wrote its head.
        unsafe { flat::borrow(self.0.as_ptr() as *const Head) }
    }

    #[inline(always)]
    pub(super) fn parent(self) -> Option<Self> {
        self.head().parent.get()
    }

    #[inline(always)]
    pub(super) fn child(self) -> Option<Self> {
        self.head().child.get()
    }

    #[inline(always)]
    fn next(self) -> *mut Slot {
        self.head().next.get()
    }

    pub(super) fn high_water(self) -> u32 {
        self.head().high_water.get()
    }

    pub(super) fn set_high_water(self, mark: u32) {
        self.head().high_water.set(mark);
    }

    /// Joins its neighbours and frees it.
    ///
    /// # Safety
    /// The page holds nothing but holes, and is not the hot one. The caller uses neither it nor a
    /// place on it again.
    pub(super) unsafe fn free(self, owner: &Pages) {
        self.check_fully(owner.thread());
        owner.count.update(|count| count - 1);
        if let Some(parent) = self.parent() {
            parent.head().child.set(self.child());
        }
        if let Some(child) = self.child() {
            child.head().parent.set(self.parent());
        }
        self.head().magic_word.set(0);
        self.head().magic_text.set([0; _]);
        // SAFETY: `new` allocated it with this shape. The caller lets go of it, and its neighbours
        // have just done so (I8).
        unsafe { slabs::free(self.0.cast(), SHAPE) }
    }

    /// Checks the first word of the magic.
    #[inline(always)]
    pub(super) fn checked(self) -> Self {
        if self.head().magic_word.get() != MAGIC_WORD {
            self.corrupt();
        }
        self
    }

    pub(super) fn is_intact(self, thread: usize) -> bool {
        let head = self.head();
        (head.magic_word.get(), head.magic_text.get(), head.thread)
            == (MAGIC_WORD, MAGIC_TEXT, thread)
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
        let magic = |word: u32, text: [u8; 12]| [&word.to_ne_bytes()[..], &text].concat();
        let head = self.head();
        format!(
            "autorelease pool page {:#x} is corrupt: its magic is \"{}\" (should be \"{}\") and \
             its thread is {:#x}",
            self.address(),
            magic(head.magic_word.get(), head.magic_text.get()).escape_ascii(),
            magic(MAGIC_WORD, MAGIC_TEXT).escape_ascii(),
            head.thread,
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

    #[inline(always)]
    pub(super) fn top(self) -> Option<Top> {
        let next = self.next();
        if next == self.first_slot() {
            None
        } else {
            Some(Top { page: self, place: Place(next.wrapping_sub(1)) })
        }
    }

    /// The pool's boundary, if that is this page's newest slot.
    #[inline(always)]
    pub(super) fn top_at(self, pool: OpenPool) -> Option<Top> {
        let address = pool.address();
        if address.wrapping_add(size_of::<Slot>()) == self.next().addr() {
            Some(Top { page: self, place: Place(std::ptr::with_exposed_provenance_mut(address)) })
        } else {
            None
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
        self.head().next.set(next.wrapping_add(1));
        Some(Token(next.addr()))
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
