//! Links: the fields that do nothing but own one object, and so let teardown be a loop.
//!
//! A class lists its fields as `Member`s. For each, an inherent constant that needs [`Link`] beats
//! the one of [`NotALink`]. A link that this misses, such as a type parameter, only costs stack.

use std::cell::{Cell, OnceCell, RefCell};
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use crate::object::descriptor::{Ending, Member};
use crate::object::erased::ErasedFn;
use crate::object::reference::OwnedObject;

/// The reference that a link held.
pub struct Unlinked(pub(crate) Option<OwnedObject>);

/// A value whose drop is the release of at most one reference.
pub trait Link: Sized {
    /// Gives that reference instead. It runs no user code.
    fn unlink(self) -> Unlinked;
}

macro_rules! links_through {
    (|$this:ident| $($wrapper:ident => $inner:expr;)*) => {$(
        impl<L: Link> Link for $wrapper<L> {
            #[inline(always)]
            fn unlink(self) -> Unlinked {
                let $this = self;
                let inner: Option<L> = $inner;
                if let Some(link) = inner { link.unlink() } else { Unlinked(None) }
            }
        }
    )*};
}

links_through! { |this|
    Option => this;
    Box => Some(*this);
    Cell => Some(this.into_inner());
    RefCell => Some(this.into_inner());
    OnceCell => this.into_inner();
    OnceLock => this.into_inner();
    Mutex => Some(this.into_inner().unwrap_or_else(PoisonError::into_inner));
    RwLock => Some(this.into_inner().unwrap_or_else(PoisonError::into_inner));
}

/// How a field of type `F` ends.
pub struct EndingOf<F>(pub(crate) Ending, PhantomData<fn(F) -> F>);

impl<F: Link> EndingOf<F> {
    /// For a link.
    pub const THIS: Self = {
        assert!(size_of::<F>() >= size_of::<usize>() && align_of::<F>() >= align_of::<usize>());
        Self(Ending::Link(take::<F>), PhantomData)
    };
}

/// The default, for any other field.
pub trait NotALink {
    /// Loses to the constant of a link.
    const THIS: Self;
}

impl<F> NotALink for EndingOf<F> {
    const THIS: Self = Self(
        if std::mem::needs_drop::<F>() {
            Ending::Drop(ErasedFn::new::<unsafe fn(*mut F)>(std::ptr::drop_in_place))
        } else {
            Ending::Nothing
        },
        PhantomData,
    );
}

/// Where a field of type `F` is. The type comes from the struct, whatever other macros did to it.
pub struct Place<F>(pub usize, PhantomData<fn(F) -> F>);

impl<F> Place<F> {
    /// # Safety
    /// The field lies within the object, whose memory is allocated.
    #[must_use]
    pub const unsafe fn of<T>(object: *const T, field: *const F) -> Self {
        // SAFETY: both point into one allocation, and the object starts first (I1).
        Self(unsafe { field.byte_offset_from_unsigned(object) }, PhantomData)
    }
}

#[expect(clippy::needless_pass_by_value, reason = "they are constants")]
impl Member {
    /// A field of any type.
    #[must_use]
    pub const fn new<F>(place: Place<F>, ending: EndingOf<F>) -> Self {
        Self { offset: place.0, ending: ending.0 }
    }
}

/// # Safety
/// The field is an `F`, and is not used again.
unsafe fn take<F: Link>(field: *mut u8) -> Option<NonNull<u8>> {
    // SAFETY: the caller gives the value up (I2).
    match unsafe { field.cast::<F>().read() }.unlink() {
        Unlinked(Some(object)) => Some(object.into_pointer()),
        Unlinked(None) => None,
    }
}
