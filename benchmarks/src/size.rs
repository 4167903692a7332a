//! How much work a benchmark does. `ARC_BENCH_SCALE` multiplies every size.

use std::sync::LazyLock;

use crate::process::refuse;
use crate::table::real;

const VARIABLE: &str = "ARC_BENCH_SCALE";

static SCALE: LazyLock<f64> = LazyLock::new(|| {
    let Ok(text) = std::env::var(VARIABLE) else { return 1.0 };
    let scale = text.parse().ok().filter(|scale: &f64| scale.is_finite() && *scale > 0.0);
    scale.unwrap_or_else(|| refuse(&format!("{VARIABLE} must be a number above 0, not `{text}`")))
});

/// The size to use in place of this one. It is at least 1.
#[must_use]
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "sizes are small")]
pub fn scaled(size: usize) -> usize {
    (real(size) * *SCALE).ceil() as usize
}

/// Is this run too small to time, and only meant to show that the benchmark works?
#[must_use]
pub fn is_trial() -> bool {
    *SCALE < 0.1
}

/// How often to repeat a measurement: this often, or once in a trial.
#[must_use]
pub fn repeats(count: usize) -> usize {
    if is_trial() { 1 } else { count }
}
