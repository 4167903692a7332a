//! Strings as objects.

use std::alloc::Layout;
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
use crate::platform::slabs::Shape;
use crate::watch::Watcher;

// A tagged payload is its symbols, first one highest and padded with zeroes, then its length. The
// symbols are bytes, or indexes in the sorted `ALPHABET`, so payloads of one kind sort as text
// does.
const LENGTH_BITS: u32 = 4;
const ROOM: usize = (tagged::PAYLOAD_BITS - LENGTH_BITS) as usize;
const MAX_BYTES: usize = ROOM / 8;
const MAX_SYMBOLS: usize = ROOM / SYMBOL_BITS;
const SYMBOL_BITS: usize = 6;
const ALPHABET: &[u8; 64] = b" 0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";
const NOT_A_SYMBOL: u8 = 64;
const SYMBOLS: [u8; 256] = {
    let (mut symbols, mut index) = ([NOT_A_SYMBOL; 256], 0);
    while index < NOT_A_SYMBOL {
        symbols[ALPHABET[index as usize] as usize] = index;
        index += 1;
    }
    symbols
};

/// An immutable string object. Any 7 bytes, or up to 9 ASCII letters, digits, spaces and
/// underscores, live in the pointer, with no allocation, count or pool entry. Longer text is a
/// thread-safe heap object. Comparison and hashing are those of `str` either way. On a
/// 32-bit target the pointer holds 3 bytes, or 4 of those characters.
///
/// ```
/// use arc_runtime::{debug, prelude::*};
///
/// let (short, long) = (Text::new("Settings"), Text::new("General settings"));
/// assert!(debug::is_tagged(&short) && !debug::is_tagged(&long));
/// assert!(long < short);
/// assert!(short == "Settings" && *long != String::new());
/// assert_eq!(long.with_str(|text| text.split(' ').count()), 2);
/// ```
#[doc(alias = "NSString")]
pub struct Text(Opaque);

// SAFETY: references are made only at a tagged word or a `HeapText` (I11).
#[diagnostic::do_not_recommend]
unsafe impl Object for Text {
    #[inline(always)]
    fn __counting(&self) -> Known {
        Known::Value
    }
}

/// The bytes follow it in the same allocation.
#[repr(C)]
struct HeapText {
    header: Header,
    length: usize,
}

/// A static, so that an object that a plugin made does not point into the plugin.
static CLASS: &Descriptor = HeapText::DESCRIPTOR;

// SAFETY: it starts with its header, and `Text` is valid at any address (I1).
unsafe impl Instance for HeapText {
    type Public = Text;
    const NAME: &'static str = "Text";
    const WATCHER: Watcher = crate::__watcher!(Self, ["class::Text"]);
    const IS_OWN_COPY: bool = true;
    const COUNTING: Counting = Counting::Atomic;

    #[inline]
    fn shape(&self) -> Shape {
        let layout = Layout::from_size_align(size_of::<Self>() + self.length, align_of::<Self>());
        Shape::new(layout.expect("the text is too long for an object").pad_to_align())
    }
}

#[inline]
fn pack(text: &[u8]) -> Option<usize> {
    let symbols = if text.len() <= MAX_BYTES {
        let bytes = text.iter().fold(0, |packed, &byte| packed << 8 | usize::from(byte));
        bytes << (8 * (MAX_BYTES - text.len()))
    } else if text.len() <= MAX_SYMBOLS {
        let symbols: [_; MAX_SYMBOLS] = std::array::from_fn(|index| {
            text.get(index).map_or(0, |&byte| SYMBOLS[usize::from(byte)])
        });
        if symbols.iter().fold(0, |all, symbol| all | symbol) & NOT_A_SYMBOL != 0 {
            return None;
        }
        symbols.iter().fold(0, |packed, &symbol| packed << SYMBOL_BITS | usize::from(symbol))
    } else {
        return None;
    };
    Some(symbols << LENGTH_BITS | text.len())
}

#[inline]
fn length_of(payload: usize) -> usize {
    payload % (1 << LENGTH_BITS)
}

/// The bytes of a payload, first one highest and padded with zeroes.
#[inline]
fn unpack(payload: usize) -> u128 {
    let symbols = payload >> LENGTH_BITS;
    if length_of(payload) <= MAX_BYTES {
        return (symbols as u128) << (128 - 8 * MAX_BYTES);
    }
    let byte = |from_last: usize| ALPHABET[(symbols >> (from_last * SYMBOL_BITS)) % ALPHABET.len()];
    let all_but_last =
        (1..MAX_SYMBOLS).rev().fold(0, |bytes, from_last| bytes << 8 | u64::from(byte(from_last)));
    let last = if length_of(payload) == MAX_SYMBOLS { byte(0) } else { 0 };
    u128::from(all_but_last) << (128 - 8 * (MAX_SYMBOLS - 1))
        | u128::from(last) << (128 - 8 * MAX_SYMBOLS)
}

impl Text {
    /// Makes a text, at +1.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn new(text: &str) -> Strong<Self> {
        // SAFETY: it is a tagged word (I11), or a new object whose count the handle takes (I2) and
        // whose shape has room for the bytes.
        unsafe {
            if let Some(payload) = pack(text.as_bytes()) {
                return Strong::from_non_null(NonNull::without_provenance(Tag::Text.pack(payload)));
            }
            let object = HeapText {
                header: birth::new_header(CLASS, Counting::Atomic).0,
                length: text.len(),
            };
            let memory = birth::allocate(object);
            memory.add(1).cast::<u8>().as_ptr().copy_from_nonoverlapping(text.as_ptr(), text.len());
            Strong::from_non_null(memory.cast())
        }
    }

    /// Lends the characters. A tagged text has no memory to borrow from, hence the closure.
    #[inline]
    pub fn with_str<R>(&self, read: impl FnOnce(&str) -> R) -> R {
        let unpacked;
        // SAFETY: a text that is not tagged is a `HeapText`, and both hold the bytes of a `str`
        // (I11).
        read(unsafe {
            str::from_utf8_unchecked(if let Some(payload) = self.payload() {
                unpacked = unpack(payload).to_be_bytes();
                &unpacked[..length_of(payload)]
            } else {
                let object = untyped(self).cast::<HeapText>();
                std::slice::from_raw_parts(object.add(1).cast().as_ptr(), object.as_ref().length)
            })
        })
    }

    #[inline]
    fn payload(&self) -> Option<usize> {
        tagged::payload(untyped(self).address())
    }

    /// The length in bytes.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.with_str(str::len)
    }

    /// Is the length zero?
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl Copying for Text {
    #[inline]
    fn copy(&self) -> Strong<Self> {
        Strong::from_ref(self)
    }
}

impl From<&str> for Strong<Text> {
    fn from(text: &str) -> Self {
        Text::new(text)
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        // Text that can be tagged always is, and in one way.
        if untyped(self).is_tagged() || untyped(other).is_tagged() {
            return untyped(self) == untyped(other);
        }
        other.with_str(|other| self == other)
    }
}

impl Eq for Text {}

macro_rules! equal_to_strings {
    ($($text:ty => $string:ty),*) => {$(
        impl PartialEq<$string> for $text {
            #[inline]
            fn eq(&self, other: &$string) -> bool {
                self.with_str(|text| *text == other[..])
            }
        }
    )*};
}

equal_to_strings!(Text => str, Text => &str, Text => String);
equal_to_strings!(Strong<Text> => str, Strong<Text> => &str, Strong<Text> => String);

impl PartialOrd for Text {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Text {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let is_bytes = |payload| length_of(payload) <= MAX_BYTES;
        let key = |payload| (unpack(payload), length_of(payload));
        match self.payload().zip(other.payload()) {
            Some((left, right)) if is_bytes(left) == is_bytes(right) => left.cmp(&right),
            Some((left, right)) => key(left).cmp(&key(right)),
            None => self.with_str(|text| other.with_str(|other| text.cmp(other))),
        }
    }
}

impl Hash for Text {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.with_str(|text| text.hash(state));
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.with_str(|text| fmt::Display::fmt(text, f))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.with_str(|text| fmt::Debug::fmt(text, f))
    }
}
