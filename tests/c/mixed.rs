//! A Rust program that links `mixed.m`, and names no entry point itself.

use std::ffi::c_void;
use std::ptr::null_mut;

use arc_runtime::{bridge, debug, prelude::*};

#[link(name = "mixed", kind = "static")]
unsafe extern "C" {
    fn keep(object: *mut c_void);
    fn watch(object: *mut c_void);
    safe fn is_watching() -> bool;
    safe fn within_a_pool(work: extern "C" fn());
}

#[ownership]
struct Guest {
    name: &'static str,
}

#[ownership]
impl Guest {
    fn named(name: &'static str) -> Strong<Self> {
        Self { name }
    }

    fn dealloc(&self) {
        println!("{} left", self.name);
    }
}

extern "C" fn nest() {
    drop(Guest::named("C's pool"));
    autoreleasepool!({
        drop(Guest::named("the inner pool"));
        assert_eq!(debug::pools().pending(), 3);
    });
}

fn main() {
    let guest = Guest::named("the kept guest");
    // SAFETY: the guest is alive for both calls, and nil is always accepted.
    unsafe {
        keep(bridge::unretained(&guest));
        watch(bridge::unretained(&guest));
        drop(guest);
        assert!(is_watching());
        keep(null_mut());
        assert!(!is_watching());
    }
    autoreleasepool!({
        drop(Guest::named("the outer pool"));
        within_a_pool(nest);
        println!("back in Rust");
    });
}
