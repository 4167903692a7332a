//! Closures as objects.

use std::fmt;
use std::marker::{PhantomData, PhantomPinned};
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::ptr::NonNull;

use super::copying::Copying;
use crate::handles::object::{Object, describe};
use crate::handles::strong::Strong;
use crate::object::birth::{self, Described};
use crate::object::header::{Counting, Header, Known};
use crate::object::instance::Instance;
use crate::platform::auto_traits::is_shareable;
use crate::watch::{Captures, Watcher};

/// A closure as an object, for fields, associations and weak references. It derefs to the closure,
/// so a handle is called like one. With `+ Send + Sync` in `F` it is thread-safe.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// struct Slider {
///     #[property(copy)]
///     format: Block<dyn Fn(u32) -> String>,
/// }
///
/// let slider = new!(Slider { format: Block::new(|value| format!("{value}%")) });
/// assert_eq!(slider.format()(40), "40%");
/// ```
#[repr(C)]
pub struct Block<F: ?Sized> {
    header: Header,
    /// The closure, which follows in the same allocation. `new` sets it once that has an address.
    closure: MaybeUninit<NonNull<F>>,
    owns: PhantomData<(PhantomPinned, F)>,
}

// SAFETY: such a block is counted atomically (I3). Both traits need both bounds, since any
// reference can become the handle that drops the closure.
unsafe impl<F: ?Sized + Send + Sync> Send for Block<F> {}
// SAFETY: a reference lends the closure, which is `Sync`, and is retained atomically (I3).
unsafe impl<F: ?Sized + Send + Sync> Sync for Block<F> {}

// SAFETY: blocks are built only inside a `BlockOf`, which is an object (I1).
#[diagnostic::do_not_recommend]
unsafe impl<F: ?Sized + 'static> Object for Block<F> {
    #[inline(always)]
    fn __counting(&self) -> Known {
        if is_shareable!(F) { Known::Atomic } else { Known::Heap }
    }
}

#[repr(C)]
struct BlockOf<F: ?Sized, C, M> {
    block: Block<F>,
    closure: C,
    #[allow(dead_code, reason = "the feature `diagnostics` reads it")]
    captures: Captures,
    how: PhantomData<fn(M)>,
}

// SAFETY: it starts with a `Block<F>`, which starts with its header (I1), and `IntoBlock` vouches
// for the threading (I3).
unsafe impl<F: ?Sized + 'static, C: IntoBlock<F, M>, M: 'static> Instance for BlockOf<F, C, M> {
    type Public = Block<F>;
    const NAME: &'static str = "Block";
    const WATCHER: Watcher =
        crate::__watcher!(Self, ["class::Block"], |this, to| this.captures.inspect(to));
    const IS_OWN_COPY: bool = true;
    const COUNTING: Counting = C::COUNTING;
    const IS_THREAD_SAFE: bool = C::IS_THREAD_SAFE;
}

impl<F: ?Sized + 'static> Block<F> {
    /// Moves a closure to the heap, at +1. It may take up to six values, or up to three arguments
    /// of which any are `&T` or `Option<&T>`; for another signature, use [`Block::boxed`].
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn new<C: IntoBlock<F, M>, M: 'static>(closure: C) -> Strong<Self> {
        let block = Self {
            header: birth::new_header(BlockOf::<F, C, M>::DESCRIPTOR, C::COUNTING).0,
            closure: MaybeUninit::uninit(),
            owns: PhantomData,
        };
        let value =
            BlockOf { block, closure, captures: Captures::claim::<C>(), how: PhantomData::<fn(M)> };
        // SAFETY: the header is for this class, and nothing else has the new object yet. It starts
        // with its `Block` (I1), and the handle takes its first count (I2).
        unsafe {
            let object = birth::allocate(value);
            let closure = NonNull::from((*object.as_ptr()).closure.as_closure());
            (*object.as_ptr()).block.closure = MaybeUninit::new(closure);
            Strong::from_non_null(object.cast())
        }
    }

    /// Makes a block of any signature: `Block::boxed(Box::new(|text: &mut String| ..))`.
    ///
    /// The runtime cannot tell whether `F` is thread-safe, so a thread-safe object refuses such a
    /// block as an association, and the block refuses a confined one. Fields have no such limit.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn boxed(closure: Box<F>) -> Strong<Self> {
        Self::new(InBox(closure))
    }
}

impl<F: ?Sized + 'static> Deref for Block<F> {
    type Target = F;

    #[inline(always)]
    fn deref(&self) -> &F {
        // SAFETY: `new` pointed it into this object, which never moves (I1).
        unsafe { self.closure.assume_init().as_ref() }
    }
}

/// A block is on the heap already and never changes, so its copy is itself.
impl<F: ?Sized + 'static> Copying for Block<F> {
    #[inline]
    fn copy(&self) -> Strong<Self> {
        Strong::from_ref(self)
    }
}

impl<F: ?Sized + 'static> fmt::Debug for Block<F> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        describe(self, f)
    }
}

/// A closure that can be seen as an `F`, with a signature that [`Block::new`] takes. `M` is
/// inferred, and only keeps the impls apart.
///
/// # Safety
/// If `F` can be `Send` or `Sync`, then so is `Self`, and counting is atomic. If `IS_THREAD_SAFE`,
/// both types are both.
#[diagnostic::on_unimplemented(
    message = "cannot make a `Block<{F}>` of `{Self}`",
    note = "write the types of the closure's reference parameters, as in `|name: &str|`",
    note = "for any other signature, write `Block::boxed(Box::new(closure))`"
)]
pub unsafe trait IntoBlock<F: ?Sized, M>: 'static {
    /// How the block is counted.
    #[doc(hidden)]
    const COUNTING: Counting;
    /// May any thread call it and drop it?
    const IS_THREAD_SAFE: bool = matches!(Self::COUNTING, Counting::Atomic);

    /// Coerces.
    fn as_closure(&self) -> &F;
}

struct InBox<F: ?Sized>(Box<F>);

// SAFETY: a box is as thread-safe as its content, and atomic counting suits both cases (I3).
unsafe impl<F: ?Sized + 'static> IntoBlock<F, ()> for InBox<F> {
    const COUNTING: Counting = Counting::Atomic;
    const IS_THREAD_SAFE: bool = false;

    #[inline]
    fn as_closure(&self) -> &F {
        &self.0
    }
}

/// A parameter `A`. A tuple of these markers tells one signature's impls from another's.
pub struct Value;
/// A parameter `&A`.
pub struct Borrow;
/// A parameter `Option<&A>`.
pub struct OptionalBorrow;

/// Implements a signature, and each that extends it by the parameters named after the `;`.
macro_rules! signatures {
    ($generics:tt $parameters:tt $shape:tt;) => {
        signatures!(@one $generics $parameters $shape Confined);
        signatures!(@one $generics $parameters $shape Atomic + Send + Sync);
    };
    ([$($generics:tt)*] ($($types:tt)*) ($($shape:tt)*); $next:ident $($rest:ident)*) => {
        signatures!([$($generics)*] ($($types)*) ($($shape)*););
        signatures!([$($generics)* $next,] ($($types)* $next,) ($($shape)* Value,); $($rest)*);
        signatures!(
            [$($generics)* $next: ?Sized,] ($($types)* &$next,) ($($shape)* Borrow,); $($rest)*
        );
        signatures!(
            [$($generics)* $next: ?Sized,] ($($types)* Option<&$next>,)
            ($($shape)* OptionalBorrow,); $($rest)*
        );
    };
    (@one [$($generics:tt)*] $parameters:tt $shape:tt $counting:ident $(+ $auto:ident)*) => {
        // SAFETY: the closure has the auto traits of `F`, and with both it is counted atomically
        // (I3).
        unsafe impl<Closure, R, $($generics)*>
            IntoBlock<dyn Fn $parameters -> R $(+ $auto)*, $shape> for Closure
        where
            Closure: Fn $parameters -> R $(+ $auto)* + 'static,
        {
            const COUNTING: Counting = Counting::$counting;

            #[inline(always)]
            fn as_closure(&self) -> &(dyn Fn $parameters -> R $(+ $auto)* + 'static) {
                self
            }
        }
    };
}

signatures!([] () (); A B C);
signatures!([A, B, C, D] (A, B, C, D) [Value; 4];);
signatures!([A, B, C, D, E] (A, B, C, D, E) [Value; 5];);
signatures!([A, B, C, D, E, G] (A, B, C, D, E, G) [Value; 6];);
