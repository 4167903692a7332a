//! Lends an object to the plugin that its argument names.

use std::ffi::{CString, c_char, c_int, c_void};

use model::Document;

const RTLD_NOW: c_int = 2;

type Count = extern "C" fn(Option<&Document>);

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<Count>;
}

fn main() {
    let path = CString::new(std::env::args().nth(1).unwrap()).unwrap();
    // SAFETY: the plugin exports this function, and is never closed.
    let count = unsafe { dlsym(dlopen(path.as_ptr(), RTLD_NOW), c"count".as_ptr()) }.unwrap();
    let document = model::new_document();
    count(None);
    println!("each counts its own objects");
    count(Some(&document));
}
