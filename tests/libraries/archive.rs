//! A whole program as a static library, for a C linker to finish.

use model::compiled_elsewhere::{generic, inline};
use model::pooled_by;

#[unsafe(no_mangle)]
pub extern "C" fn main() -> std::ffi::c_int {
    println!("{} {}", pooled_by(generic::<u8>), pooled_by(inline));
    0
}
