//! Sums up samples, and prints them as Markdown that `docs/performance.md` takes as it is.

/// Starts a table.
pub fn print_header(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// The value to about three digits.
#[must_use]
pub fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0].into_iter().filter(|limit| value < *limit).count();
    format!("{value:.decimals$}")
}

/// A count, to divide by.
#[must_use]
#[expect(clippy::cast_precision_loss, reason = "counts are far below 2^52")]
pub fn real(count: usize) -> f64 {
    count as f64
}

/// The smallest sample.
#[must_use]
pub fn least(samples: Vec<f64>) -> f64 {
    samples.into_iter().fold(f64::INFINITY, f64::min)
}

/// The middle sample.
#[must_use]
pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
