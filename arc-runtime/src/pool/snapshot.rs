//! A copy of the thread's pools, for people to read. Taking one changes no count and no pool.

use std::fmt;

pub(crate) use super::pages::{PageSnapshot, Pending};
use super::stack::Stack;
use crate::platform::report::{self, escaped};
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

impl Pools {
    pub(crate) fn capture() -> Self {
        let Stack { pages, parked, .. } = Stack::current();
        let (mut outside_pages, result) = (pages.copy_aside(), parked.take());
        outside_pages.extend(result.as_ref().map(|object| Pending::new(object.borrow(), 1)));
        parked.set(result);
        Self {
            thread: pages.thread(),
            has_placeholder: pages.has_placeholder(),
            pages: pages.copy(),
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
                write!(f, "{object:#16x}  {}", escaped(class))?;
                if *releases > 1 {
                    write!(f, "  autorelease count {releases}")?;
                }
            }
            writeln!(f)?;
        }
        write!(f, "{prefix}{RULE}")
    }
}
