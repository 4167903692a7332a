//! How the leak checker sees into a `Boxed`.
//!
//! A box's code is compiled for any value, so it cannot ask whether its own is `Inspect`. A field that
//! holds the box knows the value's type, and tells the inspector how to read boxes of that type.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use super::inspect::Inspect;
use crate::class::field::Field;
use crate::class::qualifier::StrongRef;
use crate::class::threading::Threading;
use crate::collections::array::Array;
use crate::collections::dictionary::Dictionary;
use crate::collections::weak_key_map::WeakKeyMap;
use crate::diagnostics::inspector::Inspector;
use crate::handles::object::Object;
use crate::handles::storable::OwningHandle;
use crate::handles::strong::Strong;
use crate::values::boxed::storage::Boxable;
use crate::values::boxed::{AtomicBoxed, Boxed};

/// A box, or a handle or a container whose items lead to one.
pub trait LeadsToBox {
    /// The first box on the way.
    type Found: Any + Deref;
}

impl<T: ?Sized + Boxable> LeadsToBox for Boxed<T> {
    type Found = Self;
}

impl<T: ?Sized + Boxable> LeadsToBox for AtomicBoxed<T> {
    type Found = Self;
}

/// Each entry is the generics, and a type that holds a `T`.
macro_rules! through {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        impl<$($generics)*> LeadsToBox for $type where T: LeadsToBox {
            type Found = T::Found;
        }
    )*};
}

through! {
    [T: ?Sized + Object] Strong<T>; [T: ?Sized + Object] Array<T>;
    [K, T: ?Sized + Object] Dictionary<K, T>; [K: ?Sized + Object, T] WeakKeyMap<K, T>;
    [T: OwningHandle, M: Threading] Field<StrongRef<T>, M>;
    [T] Option<T>; [T, E] Result<T, E>; [T] [T]; [T, const N: usize] [T; N];
    [A, T] (A, T); [A, B, T] (A, B, T);
    [T] Vec<T>; [T] VecDeque<T>; [T] LinkedList<T>; [T] BinaryHeap<T>;
    [T] BTreeSet<T>; [T, S] HashSet<T, S>; [K, T] BTreeMap<K, T>; [K, T, S] HashMap<K, T, S>;
    [T: ?Sized] Box<T>; [T: ?Sized] Rc<T>; [T: ?Sized] Arc<T>;
    [T] Cell<T>; [T] OnceCell<T>; [T] OnceLock<T>;
    [T: ?Sized] RefCell<T>; [T: ?Sized] Mutex<T>; [T: ?Sized] RwLock<T>;
}

/// A type that may lead to a box. The inherent method, which needs its impl's bounds, beats that of
/// [`NoBox`].
pub struct BoxesIn<T: ?Sized>(PhantomData<T>);

/// Takes only the type of its argument.
#[must_use]
pub fn boxes_in<T>(_: &T) -> BoxesIn<T> {
    BoxesIn(PhantomData)
}

type ValueOf<T> = <<T as LeadsToBox>::Found as Deref>::Target;

impl<T: ?Sized + LeadsToBox<Found: Deref<Target: Inspect>>> BoxesIn<T> {
    /// Tells the inspector how to read the first box, and moves on to that box's value.
    #[expect(clippy::unused_self, reason = "only a method can fall back to a trait's")]
    pub fn introduce_to(self, inspector: &mut Inspector) -> BoxesIn<ValueOf<T>> {
        inspector.learn_box::<T::Found>(|object, inspector| {
            if let Some(object) = object.downcast_ref::<T::Found>() {
                ValueOf::<T>::show_handles(object, inspector);
            }
        });
        BoxesIn(PhantomData)
    }
}

/// For the types that lead to no box that can be read.
pub trait NoBox {
    /// Does nothing.
    fn introduce_to(&self, _: &mut Inspector) -> BoxesIn<()> {
        BoxesIn(PhantomData)
    }
}

impl<T: ?Sized> NoBox for BoxesIn<T> {}
