//! A copy of the thread's pools, for people to read.

use std::fmt;
use std::ptr::NonNull;

use super::page::Page;
use super::slot::Content;
use super::stack::Stack;
use crate::object::header::Known;
use crate::object::reference::ObjectRef;
use crate::platform::report;
use crate::platform::thread::ThreadState;

/// A snapshot of this thread's autorelease pools, from [`debug::pools`](crate::debug::pools).
/// It holds no object alive. `Display` lists each page and slot, as Objective-C's pool dump does.
///
/// ```
/// use arc_runtime::{debug, prelude::*};
///
/// autoreleasepool!({
///     #[__autoreleasing]
///     let _text = Text::new("too long to be a tagged value");
///     let pools = debug::pools();
///     assert_eq!(pools.pending(), 1);
///     assert_eq!(pools.objects_per_page(), [1]);
///     assert!(pools.to_string().contains("1 releases pending"));
/// });
/// ```
#[derive(Clone, Debug)]
pub struct Pools {
    thread: usize,
    has_placeholder: bool,
    pub(crate) pages: Vec<PageSnapshot>,
    /// The parked result, and entries waiting for their pool to be the innermost again.
    pub(crate) outside_pages: Vec<Pending>,
}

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
    fn new(object: ObjectRef, releases: usize) -> Self {
        Self { object: object.address(), class: object.class_name(), releases }
    }
}

impl Pools {
    pub(crate) fn capture() -> Self {
        let stack = Stack::current();
        let (aside, parked) = (stack.aside.borrow(), stack.parked.take());
        let outside_pages = aside.values().flatten().chain(&parked);
        let outside_pages = outside_pages.map(|object| Pending::new(object.borrow(), 1)).collect();
        stack.parked.set(parked);
        let page = |page: Page| {
            if !page.is_intact(stack.thread()) {
                report::log(page.describe_corruption());
            }
            let slots = page.slots_from(0).filter_map(|place| match place.get().content() {
                Content::Hole => None,
                Content::Boundary { .. } => Some((place.address(), None)),
                Content::Object { address, releases, .. } => {
                    // SAFETY: the slot owns a reference, and nothing is released meanwhile (I8).
                    let object = unsafe {
                        ObjectRef::new(NonNull::with_exposed_provenance(address), Known::Nothing)
                    };
                    Some((place.address(), Some(Pending::new(object, releases))))
                }
            });
            PageSnapshot {
                address: page.address(),
                is_full: page.is_full(),
                is_hot: stack.hot.get() == Some(page),
                slots: slots.collect(),
            }
        };
        Self {
            thread: stack.thread(),
            has_placeholder: stack.innermost.get().is_placeholder(),
            pages: stack.pages().map(page).collect(),
            outside_pages,
        }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = Pending> {
        self.pages.iter().flat_map(PageSnapshot::objects).chain(self.outside_pages.iter().copied())
    }

    /// The number of releases that the thread's pools owe, which is also the dump's total.
    #[must_use]
    pub fn pending(&self) -> usize {
        self.entries().map(|entry| entry.releases).sum()
    }

    /// Used slots less boundaries, cold page first. Pages with no object are left out.
    #[must_use]
    pub fn objects_per_page(&self) -> Vec<usize> {
        self.pages
            .iter()
            .map(|page| page.objects().count())
            .filter(|&objects| objects > 0)
            .collect()
    }
}

impl PageSnapshot {
    /// Such as ` (full) (cold)`, for the page at this position.
    pub(crate) fn states(&self, index: usize) -> String {
        let states = [(self.is_full, " (full)"), (self.is_hot, " (hot)"), (index == 0, " (cold)")];
        states.into_iter().filter_map(|(applies, state)| applies.then_some(state)).collect()
    }

    fn objects(&self) -> impl Iterator<Item = Pending> {
        self.slots.iter().filter_map(|(_, object)| *object)
    }
}

impl fmt::Display for Pools {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const RULE: &str = "##############";
        const PAGE: &str = "................  PAGE";
        const POOL: &str = "################  POOL";
        let prefix = report::prefix();
        writeln!(f, "{prefix}{RULE}")?;
        writeln!(f, "{prefix}AUTORELEASE POOLS for thread {:#x}", self.thread)?;
        writeln!(f, "{prefix}{} releases pending.", self.pending())?;
        if self.has_placeholder {
            writeln!(f, "{prefix}[0x1]  {PAGE} (placeholder)")?;
            writeln!(f, "{prefix}[0x1]  {POOL} (placeholder)")?;
        }
        for (index, page) in self.pages.iter().enumerate() {
            write!(f, "{prefix}[{:#x}]  {PAGE}{}", page.address, page.states(index))?;
            for (slot, pending) in &page.slots {
                write!(f, "\n{prefix}[{slot:#x}]  ")?;
                let Some(Pending { object, class, releases }) = pending else {
                    write!(f, "{POOL} {slot:#x}")?;
                    continue;
                };
                write!(f, "{object:#16x}  {}", class.escape_debug())?;
                if *releases > 1 {
                    write!(f, "  autorelease count {releases}")?;
                }
            }
            writeln!(f)?;
        }
        write!(f, "{prefix}{RULE}")
    }
}
