//! What the pages hold, as numbers and names that keep no object or page alive.

use super::Pages;
use super::page::{Page, Place};
use super::slot::Content;
use crate::object::header::Known;
use crate::object::reference::ObjectRef;
use crate::platform::report;

#[derive(Clone, Debug)]
pub(crate) struct PageSnapshot {
    pub(crate) address: usize,
    pub(crate) is_full: bool,
    pub(crate) is_hot: bool,
    /// Each slot's address and its object, or `None` for a boundary.
    pub(crate) slots: Vec<(usize, Option<Pending>)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pending {
    pub(crate) object: usize,
    pub(crate) class: &'static str,
    pub(crate) releases: usize,
}

impl Pending {
    pub(crate) fn new(object: ObjectRef, releases: usize) -> Self {
        Self { object: object.address(), class: object.class_name(), releases }
    }
}

impl Pages {
    pub(crate) fn has_placeholder(&self) -> bool {
        self.innermost.get().is_placeholder()
    }

    pub(crate) fn copy_aside(&self) -> Vec<Pending> {
        let aside = self.aside.borrow();
        aside.values().flatten().map(|entry| Pending::new(entry.object(), 1)).collect()
    }

    /// Cold page first. A corrupt page is reported, and read all the same.
    pub(crate) fn copy(&self) -> Vec<PageSnapshot> {
        let copy_page = |page: Page| {
            if !page.is_intact(self.thread()) {
                report::log(page.describe_corruption());
            }
            PageSnapshot {
                address: page.address(),
                is_full: page.is_full(),
                is_hot: self.hot.get() == Some(page),
                slots: page.slots_from(0).filter_map(copy_slot).collect(),
            }
        };
        self.all().map(copy_page).collect()
    }
}

fn copy_slot(place: Place) -> Option<(usize, Option<Pending>)> {
    let pending = match place.get().content() {
        Content::Hole => return None,
        Content::Boundary { .. } => None,
        Content::Object { object, releases, .. } => {
            // SAFETY: the slot owns a reference, and nothing is released meanwhile (I8).
            Some(Pending::new(unsafe { ObjectRef::new(object, Known::Nothing) }, releases))
        }
    };
    Some((place.address(), pending))
}
