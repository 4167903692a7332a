//! How the leak checker sees into a field whose type has a parameter with no `Inspect` bound.
//!
//! A class's inspection is compiled once for all its type arguments, so no trait can say that a `T`
//! is a handle. The type's name does. What is found that way is an address, which is never read.

use std::any::type_name;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::sync::{Mutex, OnceLock, RwLock};

use super::inspect::{Inspect, unless_held};
use crate::collections::dictionary::Dictionary;
use crate::diagnostics::inspector::{Inspector, Target};
use crate::handles::id::Id;
use crate::handles::object::Object;

/// A container whose items can be listed, whatever their type.
pub trait Container {
    /// Shows those that are handles, and calls the rest opaque.
    fn show_items(&self, inspector: &mut Inspector);
}

/// Shows a value if it is a `Strong`. Otherwise it is opaque, unless it has no destructor and so
/// owns no handle.
pub(crate) fn show_unknown<T>(value: &T, inspector: &mut Inspector) {
    fn path<T>() -> Option<&'static str> {
        type_name::<T>().strip_suffix('>')?.split_once('<').map(|(path, _)| path)
    }
    if !std::mem::needs_drop::<T>() {
        return;
    }
    if path::<T>().is_none_or(|path_of_value| Some(path_of_value) != path::<Id>()) {
        return inspector.opaque("its type does not implement `Inspect`");
    }
    let words = std::ptr::from_ref(value).cast::<*const ()>();
    // SAFETY: the type is `Strong`, which is one pointer, thin or wide, and so is whole words with
    // no padding (I1).
    let words = unsafe { std::slice::from_raw_parts(words, size_of::<T>() / size_of::<usize>()) };
    // A protocol handle's other word is a vtable, which is no object's address.
    for word in words {
        inspector.add(Target::Address(word.addr()), true);
    }
}

fn each<'a, T: 'a>(items: impl IntoIterator<Item = &'a T>, inspector: &mut Inspector) {
    if std::mem::needs_drop::<T>() {
        items.into_iter().for_each(|item| show_unknown(item, inspector));
    }
}

fn if_available(items: Option<&impl Container>, why_not: &'static str, inspector: &mut Inspector) {
    match items {
        Some(items) => items.show_items(inspector),
        None => inspector.opaque(why_not),
    }
}

/// Each line is the generics, the type, and how to list it.
macro_rules! containers {
    (|$this:ident, $inspector:ident| $([$($generics:tt)*] $type:ty => $body:expr;)*) => {$(
        impl<$($generics)*> Container for $type {
            fn show_items(&self, $inspector: &mut Inspector) {
                let $this = self;
                $body;
            }
        }
    )*};
}

containers! { |this, to|
    [T] Option<T> => each(this, to);
    [T, const N: usize] [T; N] => each(this, to);
    [T] Box<[T]> => each(this, to);
    [T] Vec<T> => each(this, to);
    [T] VecDeque<T> => each(this, to);
    [T] LinkedList<T> => each(this, to);
    [T] BinaryHeap<T> => each(this, to);
    [T] BTreeSet<T> => each(this, to);
    [T, S] HashSet<T, S> => each(this, to);
    [T] OnceCell<T> => each(this.get(), to);
    [T] OnceLock<T> => each(this.get(), to);
    [K, V] BTreeMap<K, V> => (each(this.keys(), to), each(this.values(), to));
    [K, V, S] HashMap<K, V, S> => (each(this.keys(), to), each(this.values(), to));
    [K, T: ?Sized + Object] Dictionary<K, T> => this.for_each(|key, object| {
        show_unknown(key, to);
        object.show_handles(to);
    });
    [C: Container] RefCell<C> => if_available(this.try_borrow().ok().as_deref(), "it is borrowed", to);
    [C: Container] Mutex<C> =>
        if_available(unless_held(this.try_lock()).as_deref(), "it is locked", to);
    [C: Container] RwLock<C> =>
        if_available(unless_held(this.try_read()).as_deref(), "it is locked", to);
}
