//! The function-like macros. Each passes `$crate` on, so it works however the runtime is named.

/// Runs a block in an autorelease pool, and drains the pool when the block ends, by any path.
///
/// The block has a value, and `return`, `?`, `break` and `continue` work through it. `.await` in it
/// is a compile error. `autoreleasepool! { .. }` is the same, but rustfmt leaves that unformatted.
///
/// ```
/// use arc_runtime::{debug, prelude::*};
///
/// let length = autoreleasepool!({
///     #[__autoreleasing]
///     let text = Text::new("lasts as long as the pool");
///     assert_eq!(debug::pools().pending(), 1);
///     text.len()
/// });
/// assert_eq!((length, debug::pools().pending()), (25, 0));
/// ```
#[macro_export]
macro_rules! autoreleasepool {
    ($($block:tt)*) => { $crate::__private::autoreleasepool! { $crate; $($block)* } };
}

/// Allocates an object from a struct literal, anywhere, and returns it at +1.
///
/// A generic class needs its parameters, though they may be inferred: `new!(Node<_> { .. })`.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// struct Dog {
///     name: &'static str,
/// }
///
/// assert_eq!(new!(Dog { name: "Rex" }).name, "Rex");
/// ```
#[macro_export]
macro_rules! new {
    ($($literal:tt)*) => { $crate::__private::new! { $crate; $($literal)* } };
}

/// A `move` closure with a capture list.
///
/// | Capture | The closure holds | Its body sees |
/// |---|---|---|
/// | `strong x` | a retained handle; `x` stays usable | `Strong<T>` |
/// | `weak x` | a weak handle, loaded for each call | `Strong<T>`; if it is dead, the body is skipped |
/// | `unowned x` | a weak handle, loaded for each call | `Strong<T>`; if it is dead, the call panics |
///
/// `x` is a variable, `self`, or `name = expression`. A closure that returns a value says what a
/// skipped call gives with `, or = value`. rustfmt formats the spelling
/// `capture!([weak(self), strong(model)], |x| .., or = 0)`.
///
/// If the closure ends with an `async move` block, the call loads the weak captures and the future
/// holds them. A skipped call gives a future that is ready with the `or` value.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership]
/// struct Scale {
///     factor: u32,
/// }
///
/// impl Scale {
///     fn converter(&self) -> impl Fn(u32) -> u32 + use<> {
///         capture!([weak self] |length| length * self.factor, or = 0)
///     }
/// }
///
/// let scale = new!(Scale { factor: 2 });
/// let convert = scale.converter();
/// assert_eq!(convert(10), 20);
/// drop(scale);
/// assert_eq!(convert(10), 0);
/// ```
#[macro_export]
macro_rules! capture {
    ($($closure:tt)*) => { $crate::__private::capture! { $crate; $($closure)* } };
}

/// Runs a block under an object's own lock, as `@synchronized` does.
///
/// The lock is recursive, and an object that is never locked pays nothing for it. The block has a
/// value, and every way out of it unlocks, a panic too. `.await` in it is a compile error.
///
/// ```
/// use arc_runtime::prelude::*;
///
/// #[ownership(atomic)]
/// struct Account {
///     #[var]
///     balance: u32,
/// }
///
/// #[ownership]
/// impl Account {
///     fn withdraw(&self, amount: u32) -> Option<u32> {
///         synchronized!(self, {
///             self.balance = self.balance().checked_sub(amount)?;
///             Some(self.balance())
///         })
///     }
/// }
///
/// let account = new!(Account { balance: 10 });
/// assert_eq!((account.withdraw(7), account.withdraw(7)), (Some(3), None));
/// ```
#[macro_export]
macro_rules! synchronized {
    ($($input:tt)*) => { $crate::__private::synchronized! { $crate; $($input)* } };
}
