//! Loads, calls and unloads each plugin that its arguments name.

use std::ffi::{CString, c_char, c_int, c_void};

use arc_runtime::prelude::*;

const RTLD_NOW: c_int = 2;
const RTLD_NOLOAD: c_int = 4;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<extern "C" fn() -> usize>;
    fn dlclose(library: *mut c_void) -> c_int;
}

#[ownership]
fn greet() {
    drop(model::greeting());
}

/// Asks about `greet` before the constructor that registers it has run.
#[used]
#[unsafe(link_section = ".init_array.00200")]
static TOO_EARLY: extern "C" fn() = {
    extern "C" fn ask() {
        assert_eq!(model::pooled_by(greet), 1);
    }
    ask
};

fn main() {
    for path in std::env::args().skip(1) {
        let path = CString::new(path).unwrap();
        // SAFETY: the plugin exports this function, and nothing of it is used once it is closed.
        unsafe {
            let plugin = dlopen(path.as_ptr(), RTLD_NOW);
            assert!(!plugin.is_null());
            let pooled = dlsym(plugin, c"pooled".as_ptr()).unwrap()();
            assert_eq!(dlclose(plugin), 0);
            let is_gone = dlopen(path.as_ptr(), RTLD_NOW | RTLD_NOLOAD).is_null();
            println!("{pooled} pooled, {}", if is_gone { "unloaded" } else { "kept" });
        }
        assert_eq!(model::pooled_by(greet), 0);
        assert_eq!(model::pooled_by(|| drop(model::greeting())), 1);
    }
}
