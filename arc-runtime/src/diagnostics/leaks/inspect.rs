//! How the leak checker sees into plain fields.
//!
//! It never waits and never guesses: what it cannot see into at once, it calls opaque.

use std::alloc::Allocator;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, RwLock, TryLockError, TryLockResult};

use crate::class::field::Field;
use crate::class::qualifier::{
    AutoreleasingRef, CopiedRef, Qualifier, StrongRef, UnretainedRef, WeakRef,
};
use crate::class::threading::Threading;
use crate::collections::array::Array;
use crate::collections::dictionary::Dictionary;
use crate::collections::leftovers::Leftovers;
use crate::collections::table::Table;
use crate::collections::weak_key_map::WeakKeyMap;
use crate::collections::weak_set::WeakSet;
use crate::collections::weak_value_map::WeakValueMap;
use crate::diagnostics::inspector::Inspector;
use crate::handles::object::Object;
use crate::handles::storable::OwningHandle;
use crate::handles::strong::Strong;
use crate::handles::weak::Weak;

/// A type whose handles a leak report can see. Derive it with [`Inspect`](macro@crate::Inspect). A
/// field whose type lacks it is opaque, as is a container with any part that lacks it.
///
/// An implementation passes the inspector to each part that may hold a handle, and never blocks.
///
/// ```
/// use arc_runtime::leaks::{Inspect, Inspector};
/// use arc_runtime::prelude::*;
///
/// struct Outbox {
///     sender: std::sync::mpsc::Sender<Id>,
///     last_sent: Option<Id>,
/// }
///
/// impl Inspect for Outbox {
///     fn show_handles(&self, inspector: &mut Inspector) {
///         self.last_sent.show_handles(inspector);
///         inspector.opaque("a channel cannot be read without emptying it");
///     }
/// }
/// ```
pub trait Inspect {
    /// `false` spares the checker a walk through a container of these.
    const MAY_HOLD_OBJECTS: bool = true;

    /// Shows each handle that the value holds.
    fn show_handles(&self, inspector: &mut Inspector);
}

fn add<T: ?Sized + Object>(object: Option<Strong<T>>, is_strong: bool, inspector: &mut Inspector) {
    if let Some(object) = object {
        inspector.add_object(Strong::into_untyped(object), is_strong);
    }
}

fn each<'a, T: Inspect + ?Sized + 'a>(
    items: impl IntoIterator<Item = &'a T>,
    inspector: &mut Inspector,
) {
    if T::MAY_HOLD_OBJECTS {
        items.into_iter().for_each(|item| item.show_handles(inspector));
    }
}

fn weak_entries<T: ?Sized + Object, P: Inspect>(
    table: &Table<T, P>,
    leftovers: &Leftovers<P>,
    inspector: &mut Inspector,
) {
    for entry in table.stored() {
        entry.object.show_handles(inspector);
        entry.payload.show_handles(inspector);
    }
    each(leftovers.values.as_deref(), inspector);
}

/// Inspects a value if it could be had without waiting.
fn if_available<T: Inspect + ?Sized>(
    value: Option<&T>,
    why_not: &'static str,
    inspector: &mut Inspector,
) {
    match value {
        Some(value) => value.show_handles(inspector),
        None if T::MAY_HOLD_OBJECTS => inspector.opaque(why_not),
        None => {}
    }
}

pub(super) fn unless_held<Guard>(attempt: TryLockResult<Guard>) -> Option<Guard> {
    match attempt {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}

/// Each line is the generics, the type, whether it may hold objects, and how to inspect it.
macro_rules! inspect {
    (|$this:ident, $inspector:ident|
        $([$($generics:tt)*] $type:ty: $may_hold:expr => $body:expr;)*) => {$(
        impl<$($generics)*> Inspect for $type {
            const MAY_HOLD_OBJECTS: bool = $may_hold;

            fn show_handles(&self, $inspector: &mut Inspector) {
                let $this = self;
                $body;
            }
        }
    )*};
}

const SHARED: &str = "it is shared through an `Rc` or an `Arc`";

inspect! { |this, to|
    [T: ?Sized + Object] Strong<T>: true => add(Some(this.clone()), true, to);
    [T: ?Sized + Object] Weak<T>: true => add(this.load(), false, to);
    [T: ?Sized + Object] Array<T>: true => this.iter().for_each(|item| add(Some(item), true, to));
    [K: Inspect, T: ?Sized + Object] Dictionary<K, T>: true => this.for_each(|key, object| {
        key.show_handles(to);
        object.show_handles(to);
    });
    [T: ?Sized + Object] WeakSet<T>: true =>
        this.iter().for_each(|member| add(Some(member), false, to));
    [K: ?Sized + Object, V: Inspect] WeakKeyMap<K, V>: true =>
        weak_entries(&this.table, &this.leftovers, to);
    [K: Inspect, V: ?Sized + Object] WeakValueMap<K, V>: true =>
        weak_entries(&this.table, &this.leftovers, to);

    [V: OwningHandle + Inspect, M: Threading] Field<StrongRef<V>, M>: true =>
        Field::load(this).show_handles(to);
    [T: ?Sized + Object, M: Threading] Field<WeakRef<T>, M>: true =>
        add(Field::load(this), false, to);
    [T: ?Sized + Object, M: Threading] Field<AutoreleasingRef<T>, M>: true =>
        add(Field::load(this), false, to);

    [T: Inspect] Option<T>: T::MAY_HOLD_OBJECTS => each(this, to);
    [T: Inspect] [T]: T::MAY_HOLD_OBJECTS => each(this, to);
    [T: Inspect, const N: usize] [T; N]: T::MAY_HOLD_OBJECTS => each(this, to);
    [T: Inspect, A: Allocator] Vec<T, A>: T::MAY_HOLD_OBJECTS => each(this, to);
    [T: Inspect] VecDeque<T>: T::MAY_HOLD_OBJECTS => each(this, to);
    [T: Inspect] LinkedList<T>: T::MAY_HOLD_OBJECTS => each(this, to);
    [T: Inspect] BinaryHeap<T>: T::MAY_HOLD_OBJECTS => each(this, to);
    [T: Inspect] BTreeSet<T>: T::MAY_HOLD_OBJECTS => each(this, to);
    [T: Inspect, S] HashSet<T, S>: T::MAY_HOLD_OBJECTS => each(this, to);
    [T: Inspect] OnceCell<T>: T::MAY_HOLD_OBJECTS => each(this.get(), to);
    [T: Inspect] OnceLock<T>: T::MAY_HOLD_OBJECTS => each(this.get(), to);
    [T: Inspect + ?Sized, A: Allocator] Box<T, A>: T::MAY_HOLD_OBJECTS => T::show_handles(this, to);
    [T: Inspect, E: Inspect] Result<T, E>: <(T, E)>::MAY_HOLD_OBJECTS =>
        (each(this, to), each(this.as_ref().err(), to));
    [K: Inspect, V: Inspect] BTreeMap<K, V>: <(K, V)>::MAY_HOLD_OBJECTS =>
        (each(this.keys(), to), each(this.values(), to));
    [K: Inspect, V: Inspect, S] HashMap<K, V, S>: <(K, V)>::MAY_HOLD_OBJECTS =>
        (each(this.keys(), to), each(this.values(), to));

    [T: Inspect + ?Sized] RefCell<T>: T::MAY_HOLD_OBJECTS =>
        if_available(this.try_borrow().ok().as_deref(), "it is borrowed", to);
    [T: Inspect + ?Sized] Mutex<T>: T::MAY_HOLD_OBJECTS =>
        if_available(unless_held(this.try_lock()).as_deref(), "it is locked", to);
    [T: Inspect + ?Sized] RwLock<T>: T::MAY_HOLD_OBJECTS =>
        if_available(unless_held(this.try_read()).as_deref(), "it is locked", to);
    [T: Inspect + ?Sized] Rc<T>: T::MAY_HOLD_OBJECTS =>
        if_available((Rc::strong_count(this) == 1).then_some(&**this), SHARED, to);
    [T: Inspect + ?Sized] Arc<T>: T::MAY_HOLD_OBJECTS =>
        if_available((Arc::strong_count(this) == 1).then_some(&**this), SHARED, to);
}

impl<V: Inspect, M: Threading> Inspect for Field<CopiedRef<V>, M>
where
    CopiedRef<V>: Qualifier<Loaded = V>,
{
    fn show_handles(&self, inspector: &mut Inspector) {
        Self::load(self).show_handles(inspector);
    }
}

impl<T: Inspect + Default> Inspect for Cell<T> {
    const MAY_HOLD_OBJECTS: bool = T::MAY_HOLD_OBJECTS;

    fn show_handles(&self, inspector: &mut Inspector) {
        if T::MAY_HOLD_OBJECTS {
            let value = self.take();
            value.show_handles(inspector);
            self.set(value);
        }
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {
        inspect! { |this, to|
            $([$($part: Inspect),*] ($($part,)*): $($part::MAY_HOLD_OBJECTS)||* =>
                ($(this.$index.show_handles(to),)*);)*
        }
    };
}

tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

/// Types that own no handle.
macro_rules! leaves {
    ($($([$($generics:tt)*])? : $type:ty),* $(,)?) => {$(
        impl<$($($generics)*)?> Inspect for $type {
            const MAY_HOLD_OBJECTS: bool = false;

            fn show_handles(&self, _: &mut Inspector) {}
        }
    )*};
}

leaves!(
    : (), : bool, : char, : f32, : f64, : i8, : i16, : i32, : i64, : i128, : isize,
    : u8, : u16, : u32, : u64, : u128, : usize, : str, : String, : std::borrow::Cow<'_, str>,
    : std::path::PathBuf, : std::ffi::OsString, : std::ffi::CString, : std::any::TypeId,
    : std::time::Duration, : std::time::Instant, : std::time::SystemTime,
    [T: ?Sized]: &T, [T: ?Sized]: PhantomData<T>,
        [V: OwningHandle, M: Threading]: Field<UnretainedRef<V>, M>,
);
