//! Refuses, in plain words, an override whose signature differs from that of the method it overrides.
//!
//! Safety does not rest on this: the override is still coerced to the slot's own type. No other
//! crate can name these traits, so none can make that type anything else.

use std::marker::PhantomData;

use crate::class::dispatch::Slot;

/// A method with a receiver `This`, whose other parameters and result are those of `Signature`.
pub trait Method<This, Signature> {}

/// The type of a method's signature, less its receiver.
#[must_use]
pub fn signature_of<This, S>(_: impl Method<This, S>) -> PhantomData<S> {
    PhantomData
}

/// The signature of a method that may override one whose pointer is an `F`. `M` is inferred.
#[diagnostic::on_unimplemented(
    message = "this override's signature differs from that of the method it overrides",
    label = "write the same parameter types and return type as the `#[overridable]` method",
    note = "that method is `{F}`"
)]
pub trait MayOverride<F, M> {
    /// `F`.
    type Pointer;
}

/// Nothing implements it.
pub trait Never {}

// With two impls to choose from, a mismatch leaves `Pointer` unknown, so no more errors follow.
#[diagnostic::do_not_recommend]
impl<F, Signature: Never> MayOverride<F, ()> for Signature {
    type Pointer = F;
}

macro_rules! signatures {
    ($($first:ident $($rest:ident)*)?) => {
        signatures!(@one $($first $($rest)*)?);
        $(signatures!($($rest)*);)?
    };
    (@one $($parameter:ident)*) => {
        impl<F, This, R, $($parameter),*> Method<This, fn($($parameter),*) -> R> for F
        where
            F: Fn(This, $($parameter),*) -> R,
        {
        }

        #[diagnostic::do_not_recommend]
        impl<F, This, R, $($parameter),*> MayOverride<F, (This,)> for fn($($parameter),*) -> R
        where
            F: Fn(This, $($parameter),*) -> R,
        {
            type Pointer = F;
        }
    };
}

signatures!(P1 P2 P3 P4 P5 P6 P7 P8);

impl<Owner, F, const NAME: u64, const IS_GENERIC: bool> Slot<Owner, F, NAME, IS_GENERIC> {
    /// Gives itself, if the signatures agree.
    #[must_use]
    pub fn overridden_by<S, M>(self, _: PhantomData<S>) -> Slot<Owner, S::Pointer, NAME, IS_GENERIC>
    where
        S: MayOverride<F, M>,
    {
        Slot(PhantomData)
    }
}
