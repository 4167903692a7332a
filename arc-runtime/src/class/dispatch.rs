//! Overridable methods: how one is named, how a class's table is built, and how a call finds the
//! override.
//!
//! A table holds only overrides. A call that finds none runs the declaring class's own body, so a
//! class that extends no other needs no table.

use std::any::TypeId;
use std::marker::PhantomData;
use std::num::NonZero;
use std::ptr;

use super::{Ancestor, Class, base_of};
use crate::handles::storable::{Itself, ViaBase};
use crate::object::behaviour::{Behaviour, Entry, Methods, Override};
use crate::object::erased::ErasedFn;
use crate::object::header::Header;

/// The bits of a selector that hold the hash of the method's name. The rest hold its class's depth.
const NAME_BITS: u32 = 48;

/// A class that has an `#[overridable]` method whose name has this hash. Coherence refuses two.
///
/// # Safety
/// Only `#[ownership]` implements it, beside the one function that gives the method's [`Slot`].
pub unsafe trait Declares<const NAME: u64>: Class {}

/// A class with an ancestor that [`Declares`] the method. `M` is the inferred route.
#[diagnostic::on_unimplemented(
    message = "no ancestor of `{Self}` has an overridable method of this name",
    label = "this overrides nothing",
    note = "check the spelling, and put `#[overridable]` on the base class's method"
)]
pub trait Inherits<const NAME: u64, M> {
    /// That ancestor.
    type Owner;

    /// Sees the object as that ancestor.
    fn owner(&self) -> &Self::Owner;
}

#[diagnostic::do_not_recommend]
impl<C: Class<__Base: Declares<NAME>>, const NAME: u64> Inherits<NAME, Itself> for C {
    type Owner = C::__Base;

    #[inline(always)]
    fn owner(&self) -> &C::__Base {
        base_of(self)
    }
}

#[diagnostic::do_not_recommend]
impl<C: Class<__Base: Inherits<NAME, M>>, const NAME: u64, M> Inherits<NAME, ViaBase<M>> for C {
    type Owner = <C::__Base as Inherits<NAME, M>>::Owner;

    #[inline(always)]
    fn owner(&self) -> &Self::Owner {
        base_of(self).owner()
    }
}

/// Sees an object as the ancestor that declared a method.
#[inline(always)]
pub fn owner_of<const NAME: u64, C: Inherits<NAME, M>, M>(object: &C) -> &C::Owner {
    object.owner()
}

/// Sees the receiver of an override as the class that overrides.
///
/// # Safety
/// The object is a `C`.
#[inline(always)]
pub unsafe fn receiver<Owner, C>(object: &Owner) -> &C {
    // SAFETY: a subclass starts with its base, in memory whose provenance is exposed (I1).
    unsafe { &*ptr::with_exposed_provenance(ptr::from_ref(object).addr()) }
}

/// An overridable method of `Owner`, whose versions are function pointers of type `F`.
pub struct Slot<Owner, F, const NAME: u64, const IS_GENERIC: bool>(
    pub(crate) PhantomData<(Owner, *mut F)>,
);

impl<Owner: Declares<NAME>, F: Copy, const NAME: u64, const IS_GENERIC: bool>
    Slot<Owner, F, NAME, IS_GENERIC>
{
    /// It is only a type.
    pub const THIS: Self = Self(PhantomData);

    const SELECTOR: u64 = {
        assert!(NAME >> NAME_BITS == 0 && Owner::DEPTH >> (u64::BITS - NAME_BITS) == 0);
        Owner::DEPTH << NAME_BITS | NAME
    };

    /// The override of the object's own class, if it or an ancestor has one.
    ///
    /// # Safety
    /// The slot is the one that stands beside `Declares`, and the result is called on this object.
    #[inline(always)]
    pub unsafe fn find(self, object: &Owner) -> Option<F> {
        // SAFETY: a class starts with its header (I1).
        let class = unsafe { &*(ptr::from_ref(object) as *const Header) }.class();
        match class.behaviour.methods.find(Self::SELECTOR) {
            // Subtyping can change a class's arguments, and with them the method's signature.
            Some(found) if !IS_GENERIC || found.owner == const { TypeId::of::<Owner>() } => {
                // SAFETY: a lineage has one class at each depth, and that has one slot of each
                // name, from which the entry was made (I7).
                Some(unsafe { found.function.typed() })
            }
            _ => None,
        }
    }
}

impl Override {
    /// The first function is never called: its type says which method this is.
    ///
    /// # Safety
    /// That is the slot that stands beside `Declares`, so `F` is a function pointer.
    pub const unsafe fn new<C, Owner, F, const NAME: u64, const IS_GENERIC: bool>(
        _: fn(&C) -> Slot<Owner, F, NAME, IS_GENERIC>,
        function: F,
    ) -> Self
    where
        Owner: Declares<NAME>,
        F: Copy,
    {
        Self {
            selector: const { NonZero::new(Slot::<Owner, F, NAME, IS_GENERIC>::SELECTOR).unwrap() },
            function: ErasedFn::new(function),
            owner: TypeId::of::<Owner>(),
        }
    }
}

/// The overrides of one impl, and then those of the class's impls with greater keys.
pub struct OverrideList {
    /// In any order.
    pub overrides: &'static [Override],
    /// The next impl's.
    pub next: Option<&'static OverrideList>,
}

/// One impl with `#[overrides]` methods. `Key` tells it from the class's others.
///
/// # Safety
/// Only `#[ownership]` implements it. Each function listed may be called on any `Self`.
pub unsafe trait Overrides<Key>: Class {
    /// Its own, and those that follow.
    const LIST: &'static OverrideList;
}

pub(crate) const fn inherited_methods<C: Class>() -> Methods {
    match C::__Base::DESCRIPTOR {
        Some(base) => base.behaviour.methods,
        None => Behaviour::NONE.methods,
    }
}

/// The table of a class whose first impl with overrides has this key.
pub(crate) struct Table<C, Key>(PhantomData<(C, Key)>);

impl<C: Overrides<Key>, Key> Table<C, Key> {
    /// An array's length cannot depend on a type parameter, so there are a few to choose from.
    pub(crate) const METHODS: Methods =
        Methods::new(if let Some(entries) = &const { Self::build::<0, 8>() } {
            entries
        } else if let Some(entries) = &const { Self::build::<8, 32>() } {
            entries
        } else if let Some(entries) = &const { Self::build::<32, 128>() } {
            entries
        } else if let Some(entries) = &const { Self::build::<128, 512>() } {
            entries
        } else if let Some(entries) = &const { Self::build::<512, 4096>() } {
            entries
        } else {
            panic!("a class and its ancestors may override at most 1024 methods")
        });

    /// A table is at most a quarter full, so that most searches read one entry.
    const ROOM_NEEDED: usize = {
        let (inherited, mut count, mut index) = (inherited_methods::<C>().entries, 0, 0);
        while index < inherited.len() {
            count += inherited[index].is_some() as usize;
            index += 1;
        }
        let mut next = Some(C::LIST);
        while let Some(list) = next {
            let mut overrides = list.overrides;
            while let [own, rest @ ..] = overrides {
                count +=
                    inherited[Methods::place_of(inherited, own.selector.get())].is_none() as usize;
                overrides = rest;
            }
            next = list.next;
        }
        4 * count
    };

    /// `None` unless this is the length to choose.
    const fn build<const SHORTER: usize, const LENGTH: usize>() -> Option<[Entry; LENGTH]> {
        if Self::ROOM_NEEDED > LENGTH || (SHORTER > 0 && Self::ROOM_NEEDED <= SHORTER) {
            return None;
        }
        let (mut entries, mut inherited) = ([None; LENGTH], inherited_methods::<C>().entries);
        while let [entry, rest @ ..] = inherited {
            if let Some(ancestors) = entry {
                entries[Methods::place_of(&entries, ancestors.selector.get())] = *entry;
            }
            inherited = rest;
        }
        let mut next = Some(C::LIST);
        while let Some(list) = next {
            let mut overrides = list.overrides;
            while let [own, rest @ ..] = overrides {
                entries[Methods::place_of(&entries, own.selector.get())] = Some(*own);
                overrides = rest;
            }
            next = list.next;
        }
        Some(entries)
    }
}
