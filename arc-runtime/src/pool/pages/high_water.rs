//! The report of `ARC_PRINT_POOL_HIGHWATER`. Each page keeps the highest mark reported over it.

use std::backtrace::Backtrace;

use super::Pages;
use super::page::Page;
use crate::platform::{report, switches};

impl Pages {
    /// Uses Apple's measure, which takes a page as 512 slots and reports each rise of more than 256.
    #[cold]
    pub(super) fn report_high_water(&self, hot: Page) {
        if !switches::get().print_high_water {
            return;
        }
        let earlier_pages = self.count.get() - hot.onwards().count();
        let mark = u32::try_from(earlier_pages * 512 + hot.used()).unwrap_or(u32::MAX);
        if mark > hot.high_water().saturating_add(256) {
            hot.backwards().for_each(|page| page.set_high_water(mark));
            report::log(format_args!(
                "POOL HIGHWATER: new high-water mark of {mark} pending releases for thread {:#x}\n{}",
                self.thread(),
                Backtrace::force_capture(),
            ));
        }
    }
}
