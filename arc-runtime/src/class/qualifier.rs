//! What each ownership qualifier keeps in a field.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::panic::Location;
use std::ptr::NonNull;

use crate::handles::object::{Object, split};
use crate::handles::storable::{OwningHandle, Storable};
use crate::handles::strong::Strong;
use crate::handles::unretained::Unretained;
use crate::handles::weak::Weak;
use crate::object::count::bias::WideSection;
use crate::object::count::{self, Retained};
use crate::object::events::{self, Event};
use crate::values::copying::Copying;

/// The stored form of a field. It is sealed, since its loads run under the field's lock (I9).
pub trait Qualifier: Sized + sealed::Sealed {
    /// What a literal gives the field.
    type Value: OwningHandle;
    /// What reading it gives.
    type Loaded;

    /// Applies the qualifier's rule for a store.
    #[track_caller]
    fn store<M>(value: impl Storable<Self::Value, M>) -> Self;

    /// Applies its rule for a load.
    fn load(&self) -> Self::Loaded;

    /// Loads with no atomics, if the section covers the object.
    #[inline(always)]
    fn load_within(&self, _section: &WideSection) -> Option<Unsettled<Self::Loaded>> {
        None
    }
}

mod sealed {
    use super::{
        AutoreleasingRef, CopiedRef, Object, OwningHandle, StrongRef, UnretainedRef, WeakRef,
    };

    pub trait Sealed {}
    impl<V> Sealed for StrongRef<V> {}
    impl<V> Sealed for CopiedRef<V> {}
    impl<T: ?Sized + Object> Sealed for WeakRef<T> {}
    impl<T: ?Sized + Object> Sealed for AutoreleasingRef<T> {}
    impl<V: OwningHandle> Sealed for UnretainedRef<V> {}
}

/// A value loaded in a section, with the work that has to wait until the section ends.
pub struct Unsettled<V>(ManuallyDrop<V>, Option<Retained<'static>>);

impl<V> Unsettled<V> {
    #[inline(always)]
    fn new(value: V, retained: Option<Retained<'static>>) -> Self {
        Self(ManuallyDrop::new(value), retained)
    }

    #[inline(always)]
    pub(crate) fn finish(self) -> V {
        if let Some(retained) = self.1 {
            // SAFETY: the value holds the object (I2).
            unsafe { events::object(Event::Retain, retained.settle()) }
        }
        ManuallyDrop::into_inner(self.0)
    }
}

/// `#[__strong]`.
pub struct StrongRef<V>(V);

impl<V: OwningHandle> Qualifier for StrongRef<V> {
    type Value = V;
    type Loaded = V;

    #[inline(always)]
    fn store<M>(value: impl Storable<V, M>) -> Self {
        Self(value.into_value())
    }

    #[inline(always)]
    fn load(&self) -> V {
        self.0.clone()
    }

    #[inline(always)]
    fn load_within(&self, section: &WideSection) -> Option<Unsettled<V>> {
        let Some(object) = self.0.object() else { return Some(Unsettled::new(V::nil()?, None)) };
        let (raw, counting) = split(object);
        // SAFETY: the field holds the object, and the new handle takes the retain made for it; a
        // tagged value needs none (I2). A confined object has the shared domain, which nobody owns.
        unsafe {
            let retained = match raw.counted(counting) {
                Some((header, _)) => Some(count::retain_within(header, section)?),
                None => None,
            };
            Some(Unsettled::new(
                V::from_strong(Strong::from_non_null(NonNull::from(object))),
                retained,
            ))
        }
    }
}

/// `#[property(copy)]`.
pub struct CopiedRef<V>(StrongRef<V>);

impl<V: OwningHandle<Object: Copying>> Qualifier for CopiedRef<V> {
    type Value = V;
    type Loaded = V;

    #[inline]
    fn store<M>(value: impl Storable<V, M>) -> Self {
        let copy = value.stored_object().map(Copying::copy);
        Self(StrongRef(copy.map_or_else(|| value.into_value(), V::from_strong)))
    }

    #[inline(always)]
    fn load(&self) -> V {
        self.0.load()
    }

    #[inline(always)]
    fn load_within(&self, section: &WideSection) -> Option<Unsettled<V>> {
        self.0.load_within(section)
    }
}

/// `#[__weak]`.
pub struct WeakRef<T: ?Sized + Object>(Weak<T>);

impl<T: ?Sized + Object> Qualifier for WeakRef<T> {
    type Value = Option<Strong<T>>;
    type Loaded = Option<Strong<T>>;

    #[inline(always)]
    fn store<M>(value: impl Storable<Self::Value, M>) -> Self {
        Self(match value.stored_object() {
            Some(object) => Weak::from(object),
            None => Weak::new(),
        })
    }

    #[inline(always)]
    fn load(&self) -> Self::Loaded {
        self.0.load()
    }

    #[inline(always)]
    fn load_within(&self, section: &WideSection) -> Option<Unsettled<Self::Loaded>> {
        let Some(weak) = self.0.raw() else { return Some(Unsettled::new(None, None)) };
        // SAFETY: the field holds the word (I6), and the new handle takes the retain (I2).
        unsafe {
            let retained = weak.load_within(section)?;
            Some(Unsettled::new(Some(self.0.typed(retained.object())), Some(retained)))
        }
    }
}

/// `#[__autoreleasing]`: the pool owns the object, and the field watches it.
pub struct AutoreleasingRef<T: ?Sized + Object>(WeakRef<T>);

impl<T: ?Sized + Object> Qualifier for AutoreleasingRef<T> {
    type Value = Option<Strong<T>>;
    type Loaded = Option<Strong<T>>;

    #[inline]
    fn store<M>(value: impl Storable<Self::Value, M>) -> Self {
        let Some(object) = value.into_value() else { return Self(WeakRef(Weak::new())) };
        let watcher = Weak::from(&object);
        Strong::autorelease_at(object, Some(Location::caller()));
        Self(WeakRef(watcher))
    }

    #[inline(always)]
    fn load(&self) -> Self::Loaded {
        self.0.load()
    }
}

/// `#[__unsafe_unretained]`.
pub struct UnretainedRef<V: OwningHandle>(Unretained<V::Object>, PhantomData<V>);

impl<V: OwningHandle> Qualifier for UnretainedRef<V> {
    type Value = V;
    type Loaded = Unretained<V::Object>;

    #[inline]
    fn store<M>(value: impl Storable<V, M>) -> Self {
        Self(Unretained::new(value.stored_object()), PhantomData)
    }

    #[inline]
    fn load(&self) -> Self::Loaded {
        self.0
    }
}
