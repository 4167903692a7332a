//! What a program's own code says to leak checks. The checks need the feature `diagnostics`, and
//! without it these two functions only pass their closure on.

/// Runs `work`. With the feature `diagnostics`, what it makes is left out of leak checks.
///
/// ```
/// assert_eq!(arc_runtime::leaks::ignore(|| 7), 7);
/// ```
#[inline]
pub fn ignore<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Gives `work` back. With the feature `diagnostics`, what it makes on any thread counts towards
/// the leak check that is running here.
///
/// ```
/// let work = arc_runtime::leaks::inherit(|| 7);
/// assert_eq!(std::thread::spawn(work).join().unwrap(), 7);
/// ```
#[inline]
pub fn inherit<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    work
}
