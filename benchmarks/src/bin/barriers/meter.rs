//! Counts the barriers of a stretch of work, and their share of its time.
//!
//! A barrier is timed by the clock, so it includes any time for which its thread was descheduled.

use std::time::Instant;

use arc_benchmarks::table::{figure, real};
use arc_runtime::bias;

pub(crate) const COLUMNS: [&str; 4] =
    ["Workload", "Million operations a second", "Barriers", "Their share of the time"];

/// Prints a row for the work, which says how many operations it did.
pub(crate) fn measure(name: &str, work: impl FnOnce() -> usize) {
    let (before, started) = (bias::statistics(), Instant::now());
    let operations = work();
    let (seconds, after) = (started.elapsed().as_secs_f64(), bias::statistics());
    println!(
        "| {name} | {} | {} | {:.2}% |",
        figure(real(operations) / seconds / 1e6),
        after.barriers - before.barriers,
        100.0 * (after.barrier_time.as_secs_f64() - before.barrier_time.as_secs_f64()) / seconds
    );
}
