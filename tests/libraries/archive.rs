//! A whole program as a static library, for a C linker to finish.

use model::pooled_by;

#[unsafe(no_mangle)]
pub extern "C" fn main() -> std::ffi::c_int {
    let greeters: [fn(); 5] = [
        model::generic::greet::<u8>,
        model::inline::greet,
        || model::method::Greeter(0_u8).greet(),
        || model::lone_method::Greeter(0_u8).greet(),
        model::in_a_macro::greet,
    ];
    println!("{:?}", greeters.map(pooled_by));
    0
}
