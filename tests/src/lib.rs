//! What the tests share.

mod compiler;
mod counting_allocator;
mod fixtures;
mod journal;
#[cfg(doctest)]
mod manual_pages;
mod process;
pub mod views;
#[cfg(target_family = "wasm")]
mod wasm;

use std::pin::Pin;
use std::task::{Context, Waker};

pub use compiler::BuiltRuntime;
pub use counting_allocator::CountingAllocator;
pub use fixtures::{atomic, confined};
pub use journal::{Journal, Witness};
pub use process::{Outcome, in_child_process, succeed};

/// The first of the two on a 64-bit target, and the second on a 32-bit one.
pub const fn by_width<T: Copy>(wide: T, narrow: T) -> T {
    if usize::BITS == 64 { wide } else { narrow }
}

/// The slots of an autorelease pool's page.
pub const PAGE_SLOTS: usize = by_width(505, 1014);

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
/// thread's thread-locals have been destroyed. In WebAssembly it runs in place.
pub fn on_new_thread<R: Send + 'static>(work: impl FnOnce() -> R + Send + 'static) -> R {
    on_stack_of(2 << 20, work)
}

/// As [`on_new_thread`], with this many bytes of stack.
///
/// # Panics
/// If the thread cannot be started.
pub fn on_stack_of<R: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> R + Send + 'static,
) -> R {
    if cfg!(target_family = "wasm") {
        return work();
    }
    let thread =
        std::thread::Builder::new().stack_size(bytes).spawn(work).expect("a thread starts");
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The message of the panic that `work` must end in.
///
/// # Panics
/// If it does not.
pub fn panic_message(work: impl FnOnce()) -> String {
    #[cfg(target_family = "wasm")]
    wasm::leave_out_unless(cfg!(panic = "unwind"));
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
