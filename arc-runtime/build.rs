//! Decides whether `src/platform/word.rs` may write a debug build's atomic instructions out.

use std::env::var_os;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(arc_x86_64_atomics)");
    let is = |name, value| var_os(name).is_some_and(|found| found == value);
    // These cannot see into assembly, and the source has no stable way to ask about a sanitizer.
    let is_instrumented = var_os("CARGO_CFG_SANITIZE").or(var_os("CARGO_CFG_MIRI")).is_some();
    if is("CARGO_CFG_TARGET_ARCH", "x86_64")
        && is("CARGO_CFG_TARGET_POINTER_WIDTH", "64")
        && !is_instrumented
    {
        println!("cargo::rustc-cfg=arc_x86_64_atomics");
    }
}
