//! A plugin with its own copy of the runtime, which counts its own object and the host's.

use arc_runtime::prelude::*;
use model::Document;

#[unsafe(no_mangle)]
pub extern "C" fn count(hosts: Option<&Document>) {
    let own = model::new_document();
    drop(hosts.unwrap_or(&own).to_strong());
}

#[unsafe(no_mangle)]
pub extern "C" fn watch(hosts: Option<&Document>) {
    let own = model::new_document();
    drop(hosts.unwrap_or(&own).to_weak());
}
