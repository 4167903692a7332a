//! The function-like macros. Each passes `$crate` on, so it works however the runtime is named.

#[doc = include_str!("../reference/autoreleasepool.md")]
#[macro_export]
macro_rules! autoreleasepool {
    ($($block:tt)*) => { $crate::__private::autoreleasepool! { $crate; $($block)* } };
}

/// Allocates an object from a struct literal, anywhere, and gives its first `Strong` handle.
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

#[doc = include_str!("../reference/capture.md")]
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
