//! The report of an autorelease with no pool open, which a switch turns on. Each site gets one.

use std::collections::BTreeSet;
use std::panic::Location;
use std::sync::{Mutex, PoisonError};

use crate::object::reference::ObjectRef;
use crate::platform::report::{self, escaped};
use crate::platform::switches::{self, Level};

/// Where an autorelease was asked for; `None` for code that is not Rust.
pub(crate) type CallSite = Option<&'static Location<'static>>;

#[cold]
pub(super) fn missing_pool(object: ObjectRef, site: CallSite) {
    // Copies, since the library that holds a site or a name may be unloaded.
    static REPORTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let level = switches::get().missing_pools;
    if level == Level::Off {
        return;
    }
    let class = object.class_name();
    // Foreign call sites are unknown, so there the class stands in for the site.
    let key = site.map_or_else(|| class.to_owned(), ToString::to_string);
    if !REPORTED.lock().unwrap_or_else(PoisonError::into_inner).insert(key) {
        return;
    }
    let message = format!(
        "MISSING POOL: an object of class {} was autoreleased {} with no pool open; \
         it stays alive until its thread ends",
        escaped(class),
        site.map_or("through the raw interface".to_owned(), |site| format!("at {site}")),
    );
    if level == Level::Fatal {
        report::fatal(message);
    }
    report::log(message);
}
