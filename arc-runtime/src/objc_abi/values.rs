//! Text and numbers, tagged when they are small.
//!
//! An object's class is checked before it is read, and no pointer from C is kept (I13).

use std::ffi::c_char;
use std::{ptr, slice};

use super::ObjectPointer;
use crate::object::tagged;
use crate::{Number, Text, bridge};

/// Makes a text of `length` bytes, at +1. Gives nil if they are not UTF-8.
///
/// `bytes` may be null if `length` is zero.
///
/// # Safety
/// `bytes` points to `length` readable bytes, unless `length` is zero.
///
/// <!--
/// cbindgen:postfix=ARC_RETURNS_RETAINED
/// -->
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arc_text_new(bytes: *const c_char, length: usize) -> ObjectPointer {
    let bytes = match length {
        0 => &[],
        // SAFETY: the caller passes that many readable bytes, which are copied before we return (I13).
        _ => unsafe { slice::from_raw_parts(bytes.cast(), length) },
    };
    str::from_utf8(bytes).map_or(ptr::null_mut(), |text| bridge::retained(Text::new(text)))
}

/// Like `snprintf`: writes what fits and a NUL, and returns the whole length, or -1 if not a text.
///
/// It never splits a character. `buffer` may be null if `capacity` is zero.
///
/// # Safety
/// `text` is nil or a live object that this thread may use. `buffer` points to `capacity` writable
/// bytes, unless `capacity` is zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arc_text_read(
    text: ObjectPointer,
    buffer: *mut c_char,
    capacity: usize,
) -> isize {
    // SAFETY: the caller holds the object (I2).
    let Some(text) = (unsafe { bridge::borrow::<Text>(text) }) else { return -1 };
    text.with_str(|text| {
        if let Some(room) = capacity.checked_sub(1) {
            let length = text.floor_char_boundary(room);
            // SAFETY: the caller's buffer holds `capacity` bytes, which is more than `length` (I13).
            unsafe {
                buffer.copy_from_nonoverlapping(text.as_ptr().cast(), length);
                buffer.add(length).write(0);
            }
        }
        text.len().cast_signed()
    })
}

/// Makes a number, at +1.
///
/// <!--
/// cbindgen:postfix=ARC_RETURNS_RETAINED
/// -->
#[unsafe(no_mangle)]
pub extern "C" fn arc_number_new(value: i64) -> ObjectPointer {
    bridge::retained(Number::new(value))
}

/// Says whether the object is a number, and if so writes its value, unless `value` is null.
///
/// # Safety
/// `number` is nil or a live object that this thread may use. `value` is null, or is aligned and
/// writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn arc_number_read(number: ObjectPointer, value: *mut i64) -> bool {
    // SAFETY: the caller holds the object (I2).
    let Some(number) = (unsafe { bridge::borrow::<Number>(number) }) else { return false };
    if !value.is_null() {
        // SAFETY: the caller passes a writable integer (I13).
        unsafe { value.write(number.as_i64()) };
    }
    true
}

/// Does the value live in its pointer?
#[unsafe(no_mangle)]
pub extern "C" fn arc_is_tagged(object: ObjectPointer) -> bool {
    tagged::payload(object.addr()).is_some()
}
