//! Lends an object to a plugin. Its arguments are the plugin and the function.

use std::ffi::{CString, c_char, c_int, c_void};

use model::Document;

const RTLD_NOW: c_int = 2;

type Use = extern "C" fn(Option<&Document>);

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<Use>;
    fn dlclose(library: *mut c_void) -> c_int;
}

fn main() {
    let [path, name] = [1, 2].map(|at| CString::new(std::env::args().nth(at).unwrap()).unwrap());
    let call = |document| {
        // SAFETY: the plugin exports this function, and its runtime keeps it loaded once it is closed.
        unsafe {
            let plugin = dlopen(path.as_ptr(), RTLD_NOW);
            dlsym(plugin, name.as_ptr()).unwrap()(document);
            assert_eq!(dlclose(plugin), 0);
        }
    };
    let document = model::new_document();
    // The end of this thread calls the runtime of a plugin that has been closed.
    std::thread::scope(|scope| scope.spawn(|| call(None)).join().unwrap());
    println!("each counts its own objects");
    call(Some(&document));
}
