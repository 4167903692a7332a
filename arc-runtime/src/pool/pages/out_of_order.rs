//! Ending a pool while one inside it stays open, as a hidden `.await` can make happen.
//!
//! Its slots become holes, so that nothing above them moves, and pages of holes are freed.

use std::num::NonZero;

use super::Pages;
use super::page::Place;
use super::slot::{Content, Slot, Token};
use crate::object::reference::OwnedObject;

/// What the end of a pool does with pools that are still open inside it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inner {
    Leave,
    /// Guarded ones are left all the same, since borrows rest on them.
    EndUnguarded,
}

/// References that the pages have let go of, oldest first, as addresses and counts above zero.
#[derive(Default)]
#[must_use]
pub(crate) struct Debts(Vec<(NonZero<usize>, usize)>);

impl Debts {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Newest first.
impl Iterator for Debts {
    type Item = OwnedObject;

    fn next(&mut self) -> Option<OwnedObject> {
        let (address, releases) = self.0.pop()?;
        if releases > 1 {
            self.0.push((address, releases - 1));
        }
        // SAFETY: each release listed is a reference taken over from the pages, and this one has
        // just left the list (I8).
        Some(unsafe { OwnedObject::at(address.get()) })
    }
}

impl Pages {
    /// Takes every entry that no borrow rests on, and leaves the pools open.
    pub(crate) fn vacate_all_but_lent(&self) -> Debts {
        let mut debts = Debts::default();
        for place in self.all().flat_map(|page| page.slots_from(0)) {
            if let Content::Object { is_lent: false, .. } = place.get().content() {
                self.vacate(place, &mut debts);
            }
        }
        debts
    }

    /// Replaces a slot with a hole, and takes over the releases that it stood for.
    fn vacate(&self, place: Place, debts: &mut Debts) {
        match place.get().content() {
            Content::Hole => return,
            Content::Object { object, releases, .. } => debts.0.push((object.addr(), releases)),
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
                if let Content::Boundary { is_guarded } = place.get().content()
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
                // after it keeps it from being hot. The walk has read its child already (I8).
                unsafe { page.free(self) };
            }
        }
        let aside = self.take_aside(Token(boundary.address()));
        debts.0.extend(aside.into_iter().map(|entry| (entry.into_address(), 1)));
        debts
    }
}
