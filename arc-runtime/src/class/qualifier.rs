//! What each ownership qualifier keeps in a field.
//!
//! A store's conversion may run user code, and a load never does (I9). A load with no lock uses
//! only the address that it read, until the object has been retained (I16).

use std::marker::PhantomData;
use std::panic::Location;
use std::ptr;

use crate::handles::object::{Object, is_thin, untyped};
use crate::handles::storable::{OwningHandle, Storable};
use crate::handles::strong::Strong;
use crate::handles::unretained::Unretained;
use crate::handles::weak::Weak;
use crate::object::count::bias::record::{Outlook, WideSection};
use crate::object::count::field_lock::{FieldLock, Pointer};
use crate::object::events::Kind;
use crate::object::tagged;
use crate::object::weak::protocol::retain_hot_target;
use crate::object::weak::word::NIL;
use crate::pool::current;
use crate::values::copying::{Copying, copy_keeping_class};

/// The stored form of a field. It is sealed, since its loads run under the field's lock (I9).
pub trait Qualifier: Pointer + sealed::Sealed {
    /// What a literal gives the field.
    type Value: OwningHandle;
    /// What reading it gives.
    type Loaded;

    /// Applies the qualifier's rule for a store.
    #[track_caller]
    fn store<M>(value: impl Storable<Self::Value, M>) -> Self;

    /// Applies its rule for a load.
    fn load(&self) -> Self::Loaded;

    /// Loads with no atomics, if the section covers the object. It reports nothing.
    #[inline(always)]
    fn load_within(&self, _section: &WideSection) -> Option<Self::Loaded> {
        None
    }

    /// Loads without the field's lock, if that can be done. It reports nothing.
    #[inline(always)]
    fn load_unlocked(_field: &FieldLock<Self>, _outlook: Outlook) -> Option<Self::Loaded> {
        None
    }

    /// Tells watchers of the retain that either of those made.
    fn report_retain(_loaded: &Self::Loaded) {}
}

macro_rules! pointers {
    ($([$($generics:tt)*] $qualifier:ty => |$this:pat_param| $is_null:expr;)*) => {$(
        // SAFETY: it is a transparent wrapper of a pointer, or of a weak word, which is never null
        // (I1).
        unsafe impl<$($generics)*> Pointer for $qualifier {
            #[inline(always)]
            fn is_null(&self) -> bool {
                let $this = self;
                $is_null
            }
        }
    )*};
}

pointers! {
    [V: OwningHandle] StrongRef<V> => |this| this.0.is_null();
    [V: OwningHandle] CopiedRef<V> => |this| this.0.is_null();
    [T: ?Sized + Object] WeakRef<T> => |_| false;
    [T: ?Sized + Object] AutoreleasingRef<T> => |_| false;
    [V: OwningHandle] UnretainedRef<V> => |this| this.0.is_null();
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

fn report_retain_of(handle: &impl OwningHandle) {
    if let Some(object) = handle.object() {
        untyped(object).report(Kind::Retain);
    }
}

/// `#[__strong]`.
#[repr(transparent)]
pub struct StrongRef<V>(pub(super) V);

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
    fn load_within(&self, section: &WideSection) -> Option<V> {
        if let Some(object) = self.0.object()
            && !untyped(object).try_retain_within(section)
        {
            return None;
        }
        // SAFETY: the copy takes the retain just made, and nil needs none (I2).
        Some(unsafe { ptr::read(&raw const self.0) })
    }

    #[inline(always)]
    fn load_unlocked(field: &FieldLock<Self>, outlook: Outlook) -> Option<V> {
        retain_peeked(field, outlook)
    }

    fn report_retain(loaded: &V) {
        report_retain_of(loaded);
    }
}

/// A qualifier that is only a handle. Neither of the two looks at the object to give that.
trait Owning<V>: Pointer {
    fn handle(&self) -> &V;
}

impl<V: OwningHandle> Owning<V> for StrongRef<V> {
    #[inline(always)]
    fn handle(&self) -> &V {
        &self.0
    }
}

impl<V: OwningHandle> Owning<V> for CopiedRef<V> {
    #[inline(always)]
    fn handle(&self) -> &V {
        &self.0.0
    }
}

/// Reads a strong field with no lock, if it holds nil, a tagged value, or an object that this thread
/// counts by itself.
#[inline(always)]
fn retain_peeked<Q: Owning<V>, V: OwningHandle>(
    field: &FieldLock<Q>,
    outlook: Outlook,
) -> Option<V> {
    // SAFETY: only the address is used until the object is retained. A slot proves that it is
    // alive, and is the one that was peeked, since this thread has filled none meanwhile (I16).
    unsafe {
        let Some(peeked) = field.peek() else { return None };
        let handle = Q::handle(&peeked);
        let address = handle.address();
        if address != 0 && address & tagged::MARKER == 0 {
            let Some(record) = outlook.record() else { return None };
            if !record.try_retain_hot(address) {
                return None;
            }
        }
        Some(ptr::read(handle))
    }
}

/// `#[property(copy)]`.
#[repr(transparent)]
pub struct CopiedRef<V>(pub(super) StrongRef<V>);

impl<V: OwningHandle<Object: Copying>> Qualifier for CopiedRef<V> {
    type Value = V;
    type Loaded = V;

    #[inline]
    fn store<M>(value: impl Storable<V, M>) -> Self {
        let copy = value.stored_object().map(copy_keeping_class);
        Self(StrongRef(copy.map_or_else(|| value.into_value(), V::from_strong)))
    }

    #[inline(always)]
    fn load(&self) -> V {
        self.0.load()
    }

    #[inline(always)]
    fn load_within(&self, section: &WideSection) -> Option<V> {
        self.0.load_within(section)
    }

    #[inline(always)]
    fn load_unlocked(field: &FieldLock<Self>, outlook: Outlook) -> Option<V> {
        retain_peeked(field, outlook)
    }

    fn report_retain(loaded: &V) {
        report_retain_of(loaded);
    }
}

/// `#[__weak]`.
#[repr(transparent)]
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
    fn load_within(&self, section: &WideSection) -> Option<Self::Loaded> {
        self.0.load_within(section)
    }

    #[inline(always)]
    fn load_unlocked(field: &FieldLock<Self>, outlook: Outlook) -> Option<Self::Loaded> {
        if field.first_word() == NIL.get() {
            return Some(None);
        }
        let record = outlook.record().filter(|_| const { is_thin::<T>() })?;
        let object = retain_hot_target(record, || field.first_word())?;
        // SAFETY: a thin handle is its weak word, so this is the `T` that it was made from (I6).
        Some(Some(unsafe { Strong::from_thin(object) }))
    }

    fn report_retain(loaded: &Self::Loaded) {
        report_retain_of(loaded);
    }
}

/// `#[__autoreleasing]`: the pool owns the object, and the field watches it.
#[repr(transparent)]
pub struct AutoreleasingRef<T: ?Sized + Object>(WeakRef<T>);

impl<T: ?Sized + Object> Qualifier for AutoreleasingRef<T> {
    type Value = Option<Strong<T>>;
    type Loaded = Option<Strong<T>>;

    #[inline]
    fn store<M>(value: impl Storable<Self::Value, M>) -> Self {
        let Some(object) = value.into_value() else { return Self(WeakRef(Weak::new())) };
        let watcher = Weak::from(&object);
        current::autorelease(Strong::into_untyped(object), Some(Location::caller()));
        Self(WeakRef(watcher))
    }

    #[inline(always)]
    fn load(&self) -> Self::Loaded {
        self.0.load()
    }
}

/// `#[__unsafe_unretained]`.
#[repr(transparent)]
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
