//! Has the system's loader tell `call_sites` of each annotated body, as its library comes and goes.
//!
//! Bodies share a function, which runs at both times.

/// Registers the ranges of some bodies in a file, for as long as their library is loaded.
#[doc(hidden)]
#[macro_export]
macro_rules! __submit_body {
    ($file:expr, $ranges:expr) => {
        const _: () = {
            static REGISTRATION: $crate::__private::Registration =
                $crate::__private::Registration {
                    file: $file,
                    ranges: &$ranges,
                    listing: $crate::__private::Listing::NONE,
                };
            $crate::__on_load_and_unload!(REGISTRATION);
        };
    };
}

/// Makes the code that it stands in refer to its module's object file.
///
/// A C linker takes from a static library only the files that something refers to. A generic or
/// inline function is compiled into its caller's, and would leave its registration behind.
#[doc(hidden)]
#[macro_export]
macro_rules! __keep_registration {
    () => {{
        static IN_THIS_MODULE: u8 = 0;
        $crate::__private::refer_to(&IN_THIS_MODULE)
    }};
}

/// Costs one instruction, and unlike `black_box` lets the optimiser keep values in registers.
#[inline(always)]
pub fn refer_to(anchor: &'static u8) {
    cfg_select! {
        all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)) => {
            let address = std::ptr::from_ref(anchor).addr();
            // SAFETY: the assembly is only a comment (I13).
            unsafe {
                std::arch::asm!("/* {} */", in(reg) address, options(nomem, nostack, preserves_flags));
            }
        }
        _ => {
            std::hint::black_box(anchor);
        }
    }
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
