//! Has the system's loader tell `call_sites` of each annotated body, as its library comes and goes.
//!
//! A body gets one function, which runs at both times. Its own code is untouched.

/// Registers `AnnotatedBodies` for as long as their library is loaded.
#[doc(hidden)]
#[macro_export]
macro_rules! __submit_body {
    ($body:expr) => {
        const _: () = {
            static REGISTRATION: $crate::__private::Registration =
                $crate::__private::Registration::new($body);
            $crate::__on_load_and_unload!(REGISTRATION);
        };
    };
}

/// ELF has a list of constructors and a list of destructors. WebAssembly has only the first.
#[cfg(not(any(windows, target_vendor = "apple")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __on_load_and_unload {
    ($registration:ident) => {
        // Side by side, so that starting a program reads few pages of its code.
        #[cfg_attr(not(target_family = "wasm"), unsafe(link_section = ".text.startup"))]
        extern "C" fn run() {
            $registration.load_or_unload();
        }
        #[used]
        #[unsafe(link_section = ".init_array")]
        static ON_LOAD: extern "C" fn() = run;
        #[cfg(not(target_family = "wasm"))]
        #[used]
        #[unsafe(link_section = ".fini_array")]
        static ON_UNLOAD: extern "C" fn() = run;
    };
}

/// On these systems a library's own `atexit` functions run when it is unloaded.
#[cfg(any(windows, target_vendor = "apple"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __on_load_and_unload {
    ($registration:ident) => {
        extern "C" fn run() {
            $registration.load_or_unload();
        }
        extern "C" fn load() {
            if $crate::__private::atexit(run) == 0 {
                run();
            }
        }
        #[used]
        #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
        #[cfg_attr(not(windows), unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
        static ON_LOAD: extern "C" fn() = load;
    };
}

#[cfg(any(windows, target_vendor = "apple"))]
// SAFETY: it is the C standard's signature, and any function that takes nothing may be given (I13).
unsafe extern "C" {
    /// C's own. The library that calls it is the one that the function belongs to.
    pub safe fn atexit(function: extern "C" fn()) -> std::ffi::c_int;
}
