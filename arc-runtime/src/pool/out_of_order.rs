//! Ending a pool while one inside it stays open, as a hidden `.await` can make happen.
//!
//! Its slots become holes, so that nothing above them moves, and pages of holes are freed.

use std::num::NonZero;

use super::page::{Page, Place};
use super::slot::{Content, Slot, Token};
use super::stack::Stack;
use crate::object::reference::OwnedObject;
use crate::platform::panics::Panics;

/// What the end of a pool does with pools that are still open inside it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inner {
    Leave,
    /// Guarded ones are left all the same, since borrows rest on them.
    EndUnguarded,
}

/// References that the stack has let go of, oldest first, as addresses and counts.
#[derive(Default)]
#[must_use]
pub(super) struct Debts(Vec<(NonZero<usize>, usize)>);

impl Debts {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Releases them, newest first.
    pub(super) fn pay(self, panics: &mut Panics) {
        for (address, releases) in self.0.into_iter().rev() {
            for _ in 0..releases {
                // SAFETY: `vacate` took this many references over from a slot (I8).
                let object = unsafe { OwnedObject::from_address(address) };
                panics.catch(|| drop(object));
            }
        }
    }
}

impl Stack {
    /// Replaces a slot with a hole, and takes over the releases that it stood for.
    pub(super) fn vacate(&self, place: Place, debts: &mut Debts) {
        match place.get().content() {
            Content::Hole => return,
            Content::Object { address, releases, .. } => debts.0.push((address, releases)),
            Content::Boundary { .. } => {}
        }
        place.set(Slot::HOLE);
        self.irregularities.update(|count| count + 1);
    }

    /// Takes the pool with this boundary out from under one that is still open.
    #[cold]
    pub(super) fn dig_out(&self, boundary: Place, inner: Inner) -> Debts {
        let mut debts = Debts::default();
        let (enclosing, (first_page, index)) = (boundary.get().enclosing(), boundary.position());
        self.vacate(boundary, &mut debts);
        let mut next_page = Some(first_page);
        'walk: while let Some(page) = next_page {
            for place in page.slots_from(if page == first_page { index } else { 0 }) {
                if let Content::Boundary { is_guarded, .. } = place.get().content()
                    && (is_guarded || inner == Inner::Leave)
                {
                    place.set(Slot::boundary(enclosing, is_guarded));
                    break 'walk;
                }
                self.vacate(place, &mut debts);
            }
            next_page = page.child();
            // The cold page stays, for it is where a placeholder's token points.
            if page.parent().is_some() && page.slots_from(0).all(|it| it.get() == Slot::HOLE) {
                self.irregularities.update(|count| count - page.used());
                // SAFETY: a page of holes has no boundary for a token to name, and the open pool
                // after it keeps it from being hot (I8).
                unsafe { self.free_page(page) };
            }
        }
        let aside = self.take_aside(Token(boundary.address()));
        debts.0.extend(aside.into_iter().map(|object| (object.into_pointer().addr(), 1)));
        debts
    }

    /// # Safety
    /// The page holds nothing but holes, and is not the hot one.
    pub(super) unsafe fn free_page(&self, page: Page) {
        self.page_count.update(|count| count - 1);
        // SAFETY: only its neighbours lead to such a page, and they are joined (I8).
        unsafe { page.free(self.thread()) }
    }
}
