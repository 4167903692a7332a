use arc_runtime::prelude::*;

#[ownership]
struct Dog;
use arc_runtime::bridge;
use std::ffi::c_void;

fn main() {
    let dog = new!(Dog {});
    let _ = dog.clone() as *mut c_void;
    let _ = 8_usize as Strong<Dog>;
    let pointer = bridge::unretained(&dog);
    let _ = bridge::retained(pointer);
    let _ = unsafe { bridge::transfer::<Dog>(dog) };
}

fn safe(pointer: *mut c_void) {
    let _ = bridge::borrow::<Dog>(pointer);
}
