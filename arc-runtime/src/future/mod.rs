//! Pools and wakers for async code, on any executor.
//!
//! A pool belongs to a thread, and a task may move between threads whenever it is suspended. So a
//! task gets a pool for each poll.

mod waker;

use std::pin::Pin;
use std::task::{Context, Poll};

pub use self::waker::Wake;
use crate::pool::guard::Pool;

/// Gives every future [`autoreleasing`](Self::autoreleasing). It is in the prelude.
pub trait AutoreleasingExt: Future + Sized {
    /// Opens a pool around each poll of this future, and around its drop.
    #[inline]
    fn autoreleasing(self) -> Autoreleasing<Self> {
        Autoreleasing { future: Some(self) }
    }
}

impl<F: Future> AutoreleasingExt for F {}

pin_project_lite::pin_project! {
    /// A future that is polled and dropped inside a pool. It holds no pool between polls, so it is
    /// `Send` if `F` is.
    ///
    /// ```
    /// use std::task::{Context, Waker};
    ///
    /// use arc_runtime::{debug, prelude::*};
    ///
    /// #[ownership]
    /// fn greeting() -> Strong<Text> {
    ///     Text::new("returned at plus zero")
    /// }
    ///
    /// let task = async {
    ///     drop(greeting());
    ///     assert_eq!(debug::pools().pending(), 1);
    /// };
    /// let task = std::pin::pin!(task.autoreleasing());
    /// assert!(task.poll(&mut Context::from_waker(Waker::noop())).is_ready());
    /// assert_eq!(debug::pools().pending(), 0);
    /// ```
    #[derive(Debug)]
    #[must_use = "a future does nothing unless it is awaited or polled"]
    pub struct Autoreleasing<F> {
        // An `Option`, so that `drop` can end it while a pool is open.
        #[pin]
        future: Option<F>,
    }

    impl<F> PinnedDrop for Autoreleasing<F> {
        fn drop(this: Pin<&mut Self>) {
            let _pool = Pool::push();
            this.project().future.set(None);
        }
    }
}

impl<F: Future> Future for Autoreleasing<F> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        let future = self.project().future.as_pin_mut().expect("only `drop` ends the future");
        let _pool = Pool::push();
        future.poll(context)
    }
}
