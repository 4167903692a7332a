//! Integers as objects.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ptr::NonNull;

use super::copying::Copying;
use crate::handles::object::{Object, Opaque, untyped};
use crate::handles::strong::Strong;
use crate::object::birth::{self, Described};
use crate::object::descriptor::Descriptor;
use crate::object::header::{Counting, Header, Known};
use crate::object::instance::Instance;
use crate::object::tagged::{self, Tag};
use crate::watch::Watcher;

/// The bits of an `i64` that a tagged number does without.
const DROPPED_BITS: u32 = i64::BITS - if usize::BITS == 64 { 56 } else { tagged::PAYLOAD_BITS };

/// An immutable integer object. One that fits 56 bits (28 on a 32-bit target) lives in its pointer,
/// with no allocation, count or pool entry; a larger one is a thread-safe heap object.
///
/// ```
/// use arc_runtime::{debug, prelude::*};
///
/// let (small, large) = (Number::new(-42), Number::new(i64::MAX));
/// assert!(debug::is_tagged(&small) && !debug::is_tagged(&large));
/// assert!(small < large);
/// assert_eq!(small.as_i64(), -42);
/// ```
#[doc(alias = "NSNumber")]
pub struct Number(Opaque);

// SAFETY: references are made only at a tagged word or a `HeapNumber` (I11).
#[diagnostic::do_not_recommend]
unsafe impl Object for Number {
    #[inline(always)]
    fn __counting(&self) -> Known {
        Known::Value
    }
}

#[repr(C)]
struct HeapNumber {
    header: Header,
    value: i64,
}

/// A static, so that an object that a plugin made does not point into the plugin.
static CLASS: &Descriptor = HeapNumber::DESCRIPTOR;

// SAFETY: it starts with its header, and `Number` is valid at any address (I1).
unsafe impl Instance for HeapNumber {
    type Public = Number;
    const NAME: &'static str = "Number";
    const WATCHER: Watcher = crate::__watcher!(Self, ["class::Number"]);
    const IS_OWN_COPY: bool = true;
    const COUNTING: Counting = Counting::Atomic;
}

impl Number {
    /// Makes a number, at +1.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn new(value: i64) -> Strong<Self> {
        let pointer = if value << DROPPED_BITS >> DROPPED_BITS == value {
            #[expect(clippy::cast_possible_truncation, reason = "the value has been found to fit")]
            NonNull::without_provenance(Tag::Number.pack(value.cast_unsigned() as usize))
        } else {
            let header = birth::new_header(CLASS, Counting::Atomic).0;
            // SAFETY: the header is for this class, which has no tail (I1).
            unsafe { birth::allocate(HeapNumber { header, value }) }.cast()
        };
        // SAFETY: it is a tagged word (I11), or a new object whose count the handle takes (I2).
        unsafe { Strong::from_non_null(pointer) }
    }

    /// The value.
    #[inline]
    #[must_use]
    pub fn as_i64(&self) -> i64 {
        match tagged::payload(untyped(self).address()) {
            Some(payload) => (payload as u64).cast_signed() << DROPPED_BITS >> DROPPED_BITS,
            // SAFETY: a number that is not tagged is a `HeapNumber` (I11).
            None => unsafe { untyped(self).cast::<HeapNumber>().as_ref() }.value,
        }
    }
}

impl Copying for Number {
    #[inline]
    fn copy(&self) -> Strong<Self> {
        Strong::from_ref(self)
    }
}

impl From<i64> for Strong<Number> {
    fn from(value: i64) -> Self {
        Number::new(value)
    }
}

impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.as_i64() == other.as_i64()
    }
}

impl Eq for Number {}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_i64().cmp(&other.as_i64())
    }
}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_i64().hash(state);
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.as_i64(), f)
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.as_i64(), f)
    }
}
