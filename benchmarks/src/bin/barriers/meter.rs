//! Counts the barriers of a stretch of work, and estimates their share of its time.
//!
//! The runtime counts its barriers and does not time them. So a thread here issues and times a few of
//! its own while the work runs. The share leaves out any wait for a thread that was descheduled.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use arc_benchmarks::table::{figure, median, real};
use arc_runtime::bias;

pub(crate) const COLUMNS: [&str; 5] = [
    "Workload",
    "Million operations a second",
    "Barriers",
    "One barrier, µs",
    "Their share of the time",
];

const TIME_BETWEEN_SAMPLES: Duration = Duration::from_millis(10);

/// The seconds that one barrier takes now, or zero where there is none.
fn time_a_barrier() -> f64 {
    #[cfg(target_os = "linux")]
    {
        use rustix::thread::{MembarrierCommand, membarrier};

        if membarrier(MembarrierCommand::RegisterPrivateExpedited).is_ok() {
            let started = Instant::now();
            membarrier(MembarrierCommand::PrivateExpedited).unwrap();
            return started.elapsed().as_secs_f64();
        }
    }
    0.0
}

/// Prints a row for the work, which says how many operations it did.
pub(crate) fn measure(name: &str, work: impl FnOnce() -> usize) {
    let (running, ended) = mpsc::channel::<()>();
    let sampler = thread::spawn(move || {
        let mut samples = vec![time_a_barrier()];
        while ended.recv_timeout(TIME_BETWEEN_SAMPLES) == Err(RecvTimeoutError::Timeout) {
            samples.push(time_a_barrier());
        }
        median(samples)
    });
    let (before, started) = (bias::statistics().barriers, Instant::now());
    let operations = work();
    let (seconds, barriers) =
        (started.elapsed().as_secs_f64(), bias::statistics().barriers - before);
    drop(running);
    let each = sampler.join().unwrap();
    println!(
        "| {name} | {} | {barriers} | {} | {:.3}% |",
        figure(real(operations) / seconds / 1e6),
        figure(each * 1e6),
        100.0 * real(barriers) * each / seconds
    );
}
