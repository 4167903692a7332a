//! What the tests share.

mod counting_allocator;
mod fixtures;
mod journal;
#[cfg(doctest)]
mod manual_pages;
mod process;
pub mod views;

use std::pin::Pin;
use std::task::{Context, Waker};

pub use counting_allocator::CountingAllocator;
pub use fixtures::{atomic, confined};
pub use journal::{Journal, Witness};
pub use process::{Outcome, in_child_process, succeed};

/// Polls a future once, and says whether it finished.
#[must_use]
pub fn poll(future: Pin<&mut impl Future>) -> bool {
    future.poll(&mut Context::from_waker(Waker::noop())).is_ready()
}

/// Suspends once, with an `.await` that `autoreleasepool!` cannot see.
#[macro_export]
macro_rules! hidden_await {
    () => {{
        let mut has_waited = false;
        std::future::poll_fn(|_| {
            if std::mem::replace(&mut has_waited, true) {
                std::task::Poll::Ready(())
            } else {
                std::task::Poll::Pending
            }
        })
        .await
    }};
}

/// Runs `work` on a thread of its own, which starts with no pool page, and waits until that
/// thread's thread-locals have been destroyed.
pub fn on_new_thread<R: Send + 'static>(work: impl FnOnce() -> R + Send + 'static) -> R {
    std::thread::spawn(work).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The message of the panic that `work` must end in.
///
/// # Panics
/// If it does not.
pub fn panic_message(work: impl FnOnce()) -> String {
    let payload =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).expect_err("expected a panic");
    payload
        .downcast_ref::<&str>()
        .map(ToString::to_string)
        .or_else(|| payload.downcast_ref().cloned())
        .unwrap_or_default()
}

/// A test's size, times `ARC_TEST_SCALE`: less for a memory checker, more for a test of limits.
#[must_use]
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    clippy::cast_precision_loss,
    reason = "sizes are small"
)]
pub fn scaled(size: usize) -> usize {
    let scale =
        std::env::var("ARC_TEST_SCALE").ok().and_then(|scale| scale.parse().ok()).unwrap_or(1.0);
    (size as f64 * scale) as usize
}
