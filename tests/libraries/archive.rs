//! A whole program as a static library, for a C linker to finish.

use model::pooled_by;

#[unsafe(no_mangle)]
pub extern "C" fn main() -> std::ffi::c_int {
    let method = pooled_by(|| model::method::Greeter(0_u8).greet());
    println!(
        "{} {} {method}",
        pooled_by(model::generic::greet::<u8>),
        pooled_by(model::inline::greet)
    );
    0
}
