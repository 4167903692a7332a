//! Links: the fields that do nothing but own one object, and so let teardown be a loop.
//!
//! A class lists its fields as `Member`s. For each, an inherent constant that needs [`Link`] beats
//! the one of [`NotALink`]. A link that this misses, such as a type parameter, only costs stack.

use std::cell::{Cell, OnceCell, RefCell};
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use crate::object::descriptor::{Ending, Member};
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
            #[inline]
            fn unlink(self) -> Unlinked {
                let $this = self;
                Option::<L>::map_or($inner, Unlinked(None), L::unlink)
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
pub struct EndingOf<F>(Ending, PhantomData<fn(F) -> F>);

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
        if std::mem::needs_drop::<F>() { Ending::Drop(drop_at::<F>) } else { Ending::Nothing },
        PhantomData,
    );
}

impl Member {
    /// The pointer is always null. It is there to prove that the field has the ending's type.
    #[must_use]
    #[expect(clippy::needless_pass_by_value, reason = "it is a constant")]
    pub const fn new<F>(offset: usize, _field: *const F, ending: EndingOf<F>) -> Self {
        Self { offset, ending: ending.0 }
    }
}

/// # Safety
/// The field is an `F`, and is not used again.
unsafe fn take<F: Link>(field: NonNull<u8>) -> Option<NonNull<u8>> {
    // SAFETY: the caller gives the value up (I2).
    unsafe { field.cast::<F>().read() }.unlink().0.map(OwnedObject::into_pointer)
}

/// # Safety
/// The field is an `F`, and is not used again.
unsafe fn drop_at<F>(field: NonNull<u8>) {
    // SAFETY: the caller gives the value up (I2).
    unsafe { field.cast::<F>().drop_in_place() }
}
