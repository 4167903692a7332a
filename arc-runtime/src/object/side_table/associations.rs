//! Untyped associated objects, kept in the owner's side table.
//!
//! Values are made before the lock is taken and dropped after it is released (I9).

use std::mem::MaybeUninit;

use rustc_hash::FxHashMap;

use super::Key;
use crate::object::count::access::Counting;
use crate::object::events;
use crate::object::isa::HAS_ASSOCIATIONS;
use crate::object::raw::RawObject;
use crate::object::weak::word::RawWeak;
use crate::platform::panics::Panics;

pub(in crate::object) type Owners = FxHashMap<Key, Values>;

/// One owner's values by key. Most owners have one, which then needs no allocation.
#[derive(Default)]
pub(in crate::object) struct Values {
    inline: Option<(usize, Association)>,
    others: FxHashMap<usize, Association>,
}

impl Values {
    #[inline]
    fn get(&self, key: usize) -> Option<&Association> {
        match &self.inline {
            Some((inline, value)) if *inline == key => Some(value),
            _ => self.others.get(&key),
        }
    }

    #[inline]
    fn insert(&mut self, key: usize, value: Association) -> Option<Association> {
        match &mut self.inline {
            Some((inline, old)) if *inline == key => Some(std::mem::replace(old, value)),
            Some(_) => self.others.insert(key, value),
            None => {
                self.inline = Some((key, value));
                self.others.remove(&key)
            }
        }
    }

    fn remove(&mut self, key: usize) -> Option<Association> {
        let inline = self.inline.take_if(|(inline, _)| *inline == key);
        inline.map(|(_, value)| value).or_else(|| self.others.remove(&key))
    }

    fn is_empty(&self) -> bool {
        self.inline.is_none() && self.others.is_empty()
    }

    #[cfg(feature = "diagnostics")]
    fn values(&self) -> impl Iterator<Item = &Association> {
        self.inline.iter().map(|(_, value)| value).chain(self.others.values())
    }

    fn into_values(self) -> impl Iterator<Item = Association> {
        self.inline.into_iter().chain(self.others).map(|(_, value)| value)
    }
}

/// Room for the typed pointer, which may be wide, that a key's type gives the value.
pub(crate) type TypedPointer = MaybeUninit<[*const (); 2]>;

/// An owned reference.
pub(crate) enum Reference {
    Strong(RawObject),
    Weak(RawWeak),
}

pub(crate) struct Association {
    pub(crate) reference: Reference,
    pub(crate) typed: TypedPointer,
}

// SAFETY: a value is reached only through its owner, and `set` refuses a confined value for an
// owner that other threads can reach (I3).
unsafe impl Send for Association {}

impl Drop for Reference {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the reference is ours (I2, I6), and a confined one stays on its thread (I3).
        unsafe {
            match *self {
                Self::Strong(object) => object.release(None),
                Self::Weak(weak) => RawWeak::destroy(Some(weak)),
            }
        }
    }
}

impl Reference {
    /// The object at +1.
    #[inline]
    pub(crate) fn load(&self) -> Option<RawObject> {
        // SAFETY: the reference is ours (I2, I6), and a confined one stays on its thread (I3).
        unsafe {
            match *self {
                Self::Strong(object) => {
                    object.retain(None);
                    Some(object)
                }
                Self::Weak(weak) => RawWeak::load(Some(weak)),
            }
        }
    }
}

/// Says why the value may not be associated with the owner, if it may not.
///
/// # Safety
/// Both are alive, and on their own thread if confined.
#[inline]
pub(crate) unsafe fn check_threading(owner: RawObject, value: RawObject) -> Result<(), String> {
    #[cold]
    fn refusal(owner: &str, value: &str) -> String {
        format!(
            "cannot associate a confined `{value}` with a `{owner}`, which other threads can \
             reach; make `{value}` thread-safe with `#[ownership(atomic)]`"
        )
    }
    // SAFETY: passed on from the caller (I2).
    unsafe {
        // Not `is_thread_safe`, which a boxed block denies though its handle may be `Send`.
        let may_be_shared = !matches!(owner.counted(None), Some((_, Counting::Confined)));
        if may_be_shared && !value.is_thread_safe() {
            return Err(refusal(owner.class_name(), value.class_name()));
        }
    }
    Ok(())
}

/// Stores a value, or removes the key.
///
/// # Safety
/// The owner is alive, and on its own thread if confined. The value passed [`check_threading`].
#[inline]
pub(crate) unsafe fn set(owner: RawObject, key: usize, value: Option<Association>) {
    let table = Key::new(owner.address().get());
    let old = if let Some(value) = value {
        // SAFETY: the caller holds the owner (I2) on a thread that may count it (I3).
        unsafe {
            if let Some((header, counting)) = owner.counted(None)
                && !header.snapshot().has(HAS_ASSOCIATIONS)
            {
                header.set_flag(HAS_ASSOCIATIONS, counting);
            }
        }
        table.lock_associations().entry(table).or_default().insert(key, value)
    } else {
        let mut owners = table.lock_associations();
        let old = owners.get_mut(&table).and_then(|values| values.remove(key));
        if owners.get(&table).is_some_and(Values::is_empty) {
            detach(&mut owners, table);
        }
        old
    };
    drop(old);
}

/// The value at +1, with the typed pointer it was stored with.
///
/// # Safety
/// The owner is alive, and on its own thread if confined.
#[inline]
pub(crate) unsafe fn get(owner: RawObject, key: usize) -> Option<(RawObject, TypedPointer)> {
    let table = Key::new(owner.address().get());
    events::deferred(|| {
        let owners = table.lock_associations();
        let association = owners.get(&table)?.get(key)?;
        Some((association.reference.load()?, association.typed))
    })
}

/// # Safety
/// The owner is alive, and on its own thread if confined.
pub(crate) unsafe fn remove_all(owner: RawObject) {
    let mut panics = Panics::default();
    release_all(owner.address().get(), &mut panics);
    panics.resume();
}

/// Each value at +1, and whether the owner holds it strongly.
///
/// # Safety
/// The owner is alive, and on its own thread if confined.
#[cfg(feature = "diagnostics")]
pub(crate) unsafe fn all(owner: RawObject) -> Vec<(RawObject, bool)> {
    // SAFETY: passed on from the caller (I2).
    if !unsafe { owner.header() }.is_some_and(|header| header.snapshot().has(HAS_ASSOCIATIONS)) {
        return Vec::new();
    }
    let table = Key::new(owner.address().get());
    let load = |Association { reference, .. }: &Association| {
        Some((reference.load()?, matches!(reference, Reference::Strong(_))))
    };
    events::deferred(|| {
        table
            .lock_associations()
            .get(&table)
            .into_iter()
            .flat_map(Values::values)
            .filter_map(load)
            .collect()
    })
}

/// Goes on until there are none, since a dying value may add more.
#[cold]
pub(in crate::object) fn release_all_at_death(owner_address: usize, panics: &mut Panics) {
    while release_all(owner_address, panics) {}
}

/// Says whether there were any.
fn release_all(owner_address: usize, panics: &mut Panics) -> bool {
    let table = Key::new(owner_address);
    let Some(values) = detach(&mut table.lock_associations(), table) else { return false };
    for value in values.into_values() {
        panics.catch(|| drop(value));
    }
    true
}

fn detach(owners: &mut Owners, owner: Key) -> Option<Values> {
    let values = owners.remove(&owner)?;
    if owners.len() * 8 < owners.capacity() {
        owners.shrink_to(owners.len() * 2);
    }
    Some(values)
}
