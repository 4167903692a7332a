//! How a subclass finds its impls that have overrides, though its macro sees none of them.
//!
//! Each such impl implements [`Overrides`] with a key: a list of bits, as types. The struct looks
//! for the least key, and each impl for the least that is greater than its own, which links them
//! all. A search is a chain of method calls, in a closure that is never run. An inherent method
//! applies if some impl may match what is known of the key so far; if none can, the method of a
//! trait is taken instead. The states are invariant, or what is learnt of a tail would not reach
//! its key.

use std::marker::PhantomData;

use crate::class::Class;
use crate::class::dispatch::{OverrideList, Overrides, Table, inherited_methods};
use crate::object::behaviour::Methods;

/// A bit of a key. A key is `(bit, (bit, .. ()))`.
pub struct Zero;
/// The other bit.
pub struct One;
/// Ends a [`Prefix`].
pub struct AnyBits;

/// The first bits of a key.
pub trait Prefix<Tail> {
    /// Those, and then the tail.
    type Key;
}

impl<Tail> Prefix<Tail> for AnyBits {
    type Key = Tail;
}

impl<Bit, Rest: Prefix<Tail>, Tail> Prefix<Tail> for (Bit, Rest) {
    type Key = (Bit, Rest::Key);
}

/// A search that has found no impl of `C` so far.
pub struct NoImpl<C>(pub PhantomData<C>);
/// A search that is about to try a prefix.
pub struct Guess<C, Key, Tail>(PhantomData<*mut (C, Key, Tail)>);
/// A search that knows of an impl, and has yet to settle the bits of `Tail`, which end `Key`.
pub struct SomeImpl<C, Key, Tail>(PhantomData<*mut (C, Key, Tail)>);

impl<C> NoImpl<C> {
    /// Goes on to the keys with this prefix.
    #[must_use]
    pub fn or<P: Prefix<Tail>, Tail>(self, _: PhantomData<P>) -> Guess<C, P::Key, Tail> {
        Guess(PhantomData)
    }

    /// There is no bit to settle.
    #[must_use]
    pub fn settle(self) -> Self {
        self
    }
}

impl<C: Overrides<Key>, Key, Tail> Guess<C, Key, Tail> {
    /// An impl has the prefix.
    #[must_use]
    pub fn test(self) -> SomeImpl<C, Key, Key> {
        SomeImpl(PhantomData)
    }
}

impl<C, Key, Tail> SomeImpl<C, Key, Tail> {
    /// An earlier prefix has won.
    #[must_use]
    pub fn or<P>(self, _: PhantomData<P>) -> Self {
        self
    }

    /// An earlier prefix has won.
    #[must_use]
    pub fn test(self) -> Self {
        self
    }
}

impl<C: Overrides<Key>, Key, Tail> SomeImpl<C, Key, (Zero, Tail)> {
    /// The next bit can be a zero.
    #[must_use]
    pub fn settle(self) -> SomeImpl<C, Key, Tail> {
        SomeImpl(PhantomData)
    }
}

/// Loses to [`Guess::test`].
pub trait WrongGuess<C>: Sized {
    /// No impl has the prefix.
    fn test(self) -> NoImpl<C> {
        NoImpl(PhantomData)
    }
}

impl<C, Key> WrongGuess<C> for Guess<C, Key, ()> {}

/// Loses to [`SomeImpl::settle`].
pub trait MustBeOne<C, Key, Tail>: Sized {
    /// The next bit is a one.
    fn settle(self) -> SomeImpl<C, Key, Tail> {
        SomeImpl(PhantomData)
    }
}

impl<C, Key, Tail> MustBeOne<C, Key, Tail> for SomeImpl<C, Key, (One, Tail)> {}

/// A search that is over.
pub trait Outcome {
    /// The overrides of the impl that was found.
    const LIST: Option<&'static OverrideList>;
    /// The class's table, if this was the search for its first impl.
    const METHODS: Methods;
}

impl<C: Class> Outcome for NoImpl<C> {
    const LIST: Option<&'static OverrideList> = None;
    const METHODS: Methods = inherited_methods::<C>();
}

impl<C: Overrides<Key>, Key> Outcome for SomeImpl<C, Key, ()> {
    const LIST: Option<&'static OverrideList> = Some(C::LIST);
    const METHODS: Methods = Table::<C, Key>::METHODS;
}

/// What an impl's search for the next one found.
#[must_use]
pub const fn next_overrides<Found: Outcome>(_: fn() -> Found) -> Option<&'static OverrideList> {
    Found::LIST
}

/// The table that follows from a struct's search for its first impl.
#[must_use]
pub const fn method_table<Found: Outcome>(_: fn() -> Found) -> Methods {
    Found::METHODS
}
