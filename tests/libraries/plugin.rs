//! A plugin that is built twice: with `annotated` set, and without.

use arc_runtime::{bridge, manual};

#[cfg_attr(annotated, arc_runtime::ownership)]
fn greet() {
    drop(model::greeting());
}

#[unsafe(no_mangle)]
pub extern "C" fn pooled() -> usize {
    // SAFETY: the reference is ours. With no pool open, the runtime notes this call site.
    unsafe { manual::autorelease(bridge::retained(model::greeting())) };
    model::pooled_by(greet)
}
