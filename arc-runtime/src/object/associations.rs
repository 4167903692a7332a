//! Untyped associated objects, kept in the owner's side table.
//!
//! Values are made before the lock is taken and dropped after it is released (I9).

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::side_table::key::Key;
use crate::object::count::bias::domain::Domain;
use crate::object::events;
use crate::object::header::{Counting, Header};
use crate::object::isa::HAS_ASSOCIATIONS;
use crate::object::reference::{ObjectRef, OwnedObject};
use crate::object::weak::word::OwnedWeak;
use crate::platform::flat::{self, PointerWords};
use crate::platform::lock::{Guard, STRIPES, locks};
use crate::platform::panics::Panics;

type Owners = FxHashMap<Key, Values>;

locks! {
    static TABLES: [Owners; STRIPES] = Owners::with_hasher(FxBuildHasher), Attachments;
}

#[inline]
fn lock(owner: Key) -> Guard<'static, Owners> {
    TABLES.lock(owner.stripe())
}

/// One owner's values by key. Most owners have one, which then needs no allocation.
#[derive(Default)]
struct Values {
    inline: Option<(usize, Association)>,
    others: FxHashMap<usize, Association>,
}

impl Values {
    #[inline]
    fn get(&self, key: usize) -> Option<&Association> {
        match &self.inline {
            Some((inline, value)) if *inline == key => Some(value),
            _ => flat::apart(|| self.others.get(&key)),
        }
    }

    #[inline(always)]
    fn insert(&mut self, key: usize, held: Held, typed: PointerWords) -> Option<Held> {
        #[inline(never)]
        fn add(values: &mut Values, key: usize, held: Held, typed: PointerWords) -> Option<Held> {
            let value = Association { held, typed };
            let old = if values.inline.is_some() {
                values.others.insert(key, value)
            } else {
                values.inline = Some((key, value));
                values.others.remove(&key)
            };
            old.map(|old| old.held)
        }
        match &mut self.inline {
            Some((inline, old)) if *inline == key => {
                old.typed = typed;
                Some(std::mem::replace(&mut old.held, held))
            }
            _ => add(self, key, held, typed),
        }
    }

    fn remove(&mut self, key: usize) -> Option<Association> {
        let inline = self.inline.take_if(|(inline, _)| *inline == key);
        inline.map(|(_, value)| value).or_else(|| self.others.remove(&key))
    }

    fn is_empty(&self) -> bool {
        self.inline.is_none() && self.others.is_empty()
    }

    fn values(&self) -> impl Iterator<Item = &Association> {
        self.inline.iter().map(|(_, value)| value).chain(self.others.values())
    }

    fn into_values(self) -> impl Iterator<Item = Association> {
        self.inline.into_iter().chain(self.others).map(|(_, value)| value)
    }
}

/// How an owner holds a value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hold {
    Strongly,
    Weakly,
}

enum Held {
    Strong(OwnedObject),
    Weak(OwnedWeak),
}

struct Association {
    held: Held,
    /// The pointer, which may be wide, that its key's type gives the value.
    typed: PointerWords,
}

// SAFETY: a value is reached only through its owner, and `set` refuses a confined value for an
// owner that other threads can reach (I3).
unsafe impl Send for Association {}

impl Held {
    #[inline]
    fn load(&self) -> Option<OwnedObject> {
        match self {
            Self::Strong(object) => Some(object.borrow().retain_inline()),
            Self::Weak(weak) => weak.load(),
        }
    }

    #[inline]
    fn domain_to_wait_for(&self) -> Option<Domain> {
        match self {
            Self::Strong(object) => object.borrow().counted()?.domain_to_wait_for(),
            Self::Weak(weak) => weak.borrow().domain_to_wait_for(),
        }
    }
}

/// The key of an owner's values. Another copy of the runtime would never release them.
#[inline]
fn key_of(owner: ObjectRef) -> Key {
    if let Some(owner) = owner.counted() {
        owner.get().class().maker.require_this_copy();
    }
    Key::new(owner.address())
}

/// Stores a value, or says why it may not be associated with this owner.
///
/// # Safety
/// If the key is the address of an `AssociationKey<V>`, `typed` is the value's pointer as a `V`.
#[inline(always)]
pub(crate) unsafe fn set(
    owner: ObjectRef,
    key: usize,
    value: OwnedObject,
    hold: Hold,
    typed: PointerWords,
) -> Result<(), String> {
    #[cold]
    fn refusal(owner: &str, value: &str) -> String {
        format!(
            "cannot associate a confined `{value}` with a `{owner}`, which other threads can \
             reach; make `{value}` thread-safe with `#[ownership(atomic)]`"
        )
    }
    // Not `is_thread_safe`, which a boxed block denies though its handle may be `Send`.
    let may_be_shared = owner.counted().is_none_or(|owner| owner.counting() == Counting::Atomic);
    if may_be_shared && !value.borrow().is_thread_safe() {
        return Err(refusal(owner.class_name(), value.borrow().class_name()));
    }
    let stored = match hold {
        Hold::Strongly => Held::Strong(value),
        Hold::Weakly => Held::Weak(OwnedWeak::new(value.borrow())),
    };
    let table = key_of(owner);
    if let Some(owner) = owner.counted().filter(|owner| !owner.isa().has(HAS_ASSOCIATIONS)) {
        let _ = owner.update(|isa| Some(isa | HAS_ASSOCIATIONS));
    }
    store(table, key, stored, typed);
    Ok(())
}

#[inline]
fn store(owner: Key, key: usize, held: Held, typed: PointerWords) {
    let old = lock(owner).entry(owner).or_default().insert(key, held, typed);
    drop(old);
}

pub(crate) fn remove(owner: ObjectRef, key: usize) {
    let table = key_of(owner);
    let mut owners = lock(table);
    let old = owners.get_mut(&table).and_then(|values| values.remove(key));
    if owners.get(&table).is_some_and(Values::is_empty) {
        detach(&mut owners, table);
    }
    drop(owners);
    drop(old);
}

/// The value at +1, with the typed pointer it was stored with.
#[inline]
pub(crate) fn get(owner: ObjectRef, key: usize) -> Option<(OwnedObject, PointerWords)> {
    #[cold]
    #[inline(never)]
    fn get_once_shared(
        domain: Domain,
        owner: ObjectRef,
        key: usize,
    ) -> Option<(OwnedObject, PointerWords)> {
        domain.share();
        get(owner, key)
    }
    let table = key_of(owner);
    let _held_back = events::hold_back();
    let owners = lock(table);
    let Association { held, typed } = owners.get(&table)?.get(key)?;
    let Some(domain) = held.domain_to_wait_for() else { return Some((held.load()?, *typed)) };
    drop(owners);
    get_once_shared(domain, owner, key)
}

/// Each value at +1, and how it is held.
#[allow(dead_code, reason = "the feature `diagnostics` uses it")]
pub(crate) fn all(owner: ObjectRef) -> Vec<(OwnedObject, Hold)> {
    if !owner.counted().is_some_and(|owner| owner.isa().has(HAS_ASSOCIATIONS)) {
        return Vec::new();
    }
    let table = key_of(owner);
    let load = |held: &Held| {
        let hold = if let Held::Strong(_) = held { Hold::Strongly } else { Hold::Weakly };
        Some((held.load()?, hold))
    };
    let _held_back = events::hold_back();
    loop {
        let owners = lock(table);
        let values = || owners.get(&table).into_iter().flat_map(Values::values).map(|it| &it.held);
        let domains: Vec<_> = values().filter_map(Held::domain_to_wait_for).collect();
        if domains.is_empty() {
            return values().filter_map(load).collect();
        }
        drop(owners);
        domains.into_iter().for_each(Domain::share);
    }
}

pub(crate) fn remove_all(owner: ObjectRef) {
    let mut panics = Panics::new();
    release_all(key_of(owner), &mut panics);
    panics.resume();
}

/// Goes on until there are none, since a dying value may add more.
#[cold]
#[inline(never)]
pub(in crate::object) fn release_all_at_death(owner: &Header, panics: &mut Panics) {
    while release_all(Key::new(owner.address()), panics) {}
}

/// Says whether there were any.
fn release_all(owner: Key, panics: &mut Panics) -> bool {
    let Some(values) = detach(&mut lock(owner), owner) else { return false };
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
